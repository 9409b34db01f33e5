"""Regular expressions: translated from ECMA-262, matched in bounded time, exported."""
