from hooktypes.chain.next import asked_clauses as asked_clauses
