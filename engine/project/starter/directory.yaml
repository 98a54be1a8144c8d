# yaml-language-server: $schema=routeslip.schema.json
directory:
  # To load people from a spreadsheet instead, see: routeslip staff --help
  users:
    ada: { name: Ada Example, email: ada@example.com, manager: max, groups: [staff] }
    max: { name: Max Example, email: max@example.com, title: Team Lead }
    finn: { name: Finn Example, email: finn@example.com, groups: [finance] }
