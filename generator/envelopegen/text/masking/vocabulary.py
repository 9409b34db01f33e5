"""Words that tools print for reasons of their own, whoever runs them."""

from __future__ import annotations

_ACCOUNTS = """
    admin administrator agent alpine android ansible apache app apps arch archlinux
    azure azureuser bitbucket bot build builder buildkite centos cicd circleci cloud
    codespace codespaces coder container core daemon debian demo deploy deployer desktop
    dev devcontainer developer docker ec2-user fedora github gitlab gitpod gradle guest
    home host jenkins jovyan kali laptop linux local localhost mac macos mongo mongodb
    mysql nginx nixos nobody node nonroot operator oracle owner postgres postgresql
    rabbitmq raspberrypi redis root runner sandbox server service staff student sys
    system test tester tests tomcat travis ubuntu user users vagrant vscode web windows
    work worker workspace www www-data
"""
_TOOLS = """
    api aws bash black bun cargo chef cli conda deno elastic git golang helm http https
    java json kafka maven npm perl php pip puppet python ruby ruff rust shell spark sql
    ssh swift yaml yarn
"""
_SETTINGS = """
    all always any anonymous ask auto basic bearer changed default digest disable
    disabled empty enable enabled env expired external false hidden ignore include
    inherit interactive internal invalid keychain keyring latest manual masked missing
    negotiate never nil none null oauth oauth2 off oidc omit optional present prompt
    redacted required same-origin set stdin strict string true undefined unknown unset
    valid yes
"""
_NOUNS = """
    alpha archive audit backup base batch beta bin box branch cache check client code
    config content count current data database date debug development device dir doc
    docs error etc example file files group head image index info input item job key
    lib library line link list log login mail main manager master max media message min
    mode model module monitor name net network new next nightly office old ops output
    package page password path platform port post preview private prod production
    project proxy public python3 release remote repo report result run sample scan
    script search secret secrets security site size source src stable stage staging
    state status storage store support sync tag target task team temp testing text time
    tmp token tool tools type update usr value var version warning will
"""
_AFTER_A_NAME = """
    and are argument as but by can cannot false flag for from has if in instead is may
    must needs none not null on option or parameter requires required should str string
    takes that the to true was when which will with
"""
_SENTENCE_WORDS = frozenset(_AFTER_A_NAME.split())
_ORDINARY = frozenset(f"{_ACCOUNTS} {_TOOLS} {_SETTINGS} {_NOUNS}".split())


def is_ordinary(word: str) -> bool:
    return word.lower() in _ORDINARY


def continues_a_sentence(word: str) -> bool:
    """As in "--password is required", or "password: str"."""
    return word.lower() in _SENTENCE_WORDS
