"""`verify`: holds what a program prints to its contract.

`verification` is the command. A rule lives with what it looks at:

- `syntax`: a text that is not plain JSON, such as one with a key twice
- `refusals`: an output that a reader refuses
- `inspection`: a value that readers accept and the contract does not document
- `checker`: a whole output and its exit status
- `cases`: what one scenario or capture demands
"""
