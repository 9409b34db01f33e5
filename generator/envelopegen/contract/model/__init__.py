"""What a contract means, with JSON Schema's many spellings lowered to one."""
