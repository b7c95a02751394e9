# The provider's reads that a listing answers. docs/catalogue.md explains the fields.
answers: []
wider_calls: []
