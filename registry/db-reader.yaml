summary: Answers data questions with read-only SQL
group: Learn
questions:
  - name: database
    type: text
    message: Which SQLite file or PostgreSQL database?
    detect: sqliteFile
    ifNotFound: No database was found or given, so the database reader takes it from each task.
    default: ""
frontmatter:
  description: Answers questions about the data in a SQLite or PostgreSQL database with reading queries. Use when a task needs real rows, counts or the live schema. It does not change data or write migrations.
  tools: [Bash]
  model: sonnet
  maxTurns: 25
hook:
  kind: sql
  examples:
    allow:
      - sqlite3 -readonly -safe app.db 'SELECT count(*) FROM orders'
      - psql -X -d app -c '\dt'
    deny:
      - sqlite3 app.db 'DELETE FROM orders'
      - psql -X -d app -c 'DROP TABLE orders'
template: prompts/db-reader.md.ejs
examples:
  - database: db/app.sqlite3
  - database: shop
