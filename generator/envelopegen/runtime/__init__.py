"""The code that generated packages carry, copied as it stands.

It uses only the standard library of Python 3.10. The generator imports it too, so that
`verify` and the models cannot disagree on framing, equality or the wording of an error.
The names here are what every command needs. Any other module is loaded, and is copied,
only where it is used.
"""

from .errors import CannotStart as CannotStart
from .errors import ChannelName as ChannelName
from .errors import ContractError as ContractError
from .errors import ContractWarning as ContractWarning
from .errors import OnProblem as OnProblem
from .errors import TimedOut as TimedOut
from .errors import TooDeep as TooDeep
from .errors import Truncated as Truncated
from .errors import describe as describe
from .errors import either as either
from .errors import fits as fits
from .errors import raising_at_caller as raising_at_caller
from .errors import spell as spell
from .errors import spell_choice as spell_choice
from .errors import spell_path as spell_path
from .models import Check as Check
from .models import Collection as Collection
from .models import Model as Model
from .models import Value as Value
from .prose import ProseLine as ProseLine
from .prose import holds_json as holds_json
from .prose import without_terminal_codes as without_terminal_codes
from .readers import Document as Document
from .readers import Outcome as Outcome
from .readers import VersionKey as VersionKey
from .runs import Content as Content
from .runs import Exit as Exit
from .runs import ExitCode as ExitCode
from .runs import Files as Files
from .runs import OutputFile as OutputFile
from .runs import Process as Process
from .runs import Run as Run
from .runs import Stderr as Stderr
from .runs import allows as allows
from .runs import arguments as arguments
from .runs import overlap as overlap
from .runs import spell_exit as spell_exit
from .runs import was_killed as was_killed
from .values import ABSENT as ABSENT
from .values import EXACT_INTEGERS as EXACT_INTEGERS
from .values import Absent as Absent
from .values import Misfit as Misfit
from .values import NonArray as NonArray
from .values import NonObject as NonObject
from .values import Records as Records
from .values import RoundedFraction as RoundedFraction
from .values import as_text as as_text
from .values import as_written as as_written
from .values import converted as converted
from .values import dumps as dumps
from .values import identity as identity
from .values import is_blank as is_blank
from .values import is_multiple as is_multiple
from .values import loads as loads
from .values import plain as plain
from .values import read_decimal as read_decimal
from .values import scan as scan
