"""Says what a change to a contract breaks, and proves it. `comparison` is the way in.

To add a rule, give it a row in `rules`, and yield a gap with its id from one of these:

- `refused_values`, if an old reader would raise an error for a value;
- `unchecked_promises`, if something is no longer promised, but no reader checks it;
- `commands`, for a command, channel, outcome or exit status;
- `routing`, if a run is taken for another outcome;
- `python_api`, for a name in the generated package.
"""
