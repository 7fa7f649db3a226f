# One table of cases for SQL, REST and the console. Each starts from the empty dataset `doors`.
#   given  a script that sets the scene
#   sql    a statement
#   rest   a method, a path from the dataset, and a body
#   form   the fields of a form, and under `to` its path
#   error  what each door says, while nothing changes; or
#   then   a script that succeeds only after the change
# With an error, sqlReason is the reason that the statement gives.
# A door is left out where it has no way to ask. In a body or a field, ' stands for ".

# Creating

- name: A table is created
  sql: CREATE TABLE doors.t (a INT64)
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}]"
  then: INSERT doors.t (a) VALUES (1)

- name: A name is taken once
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: CREATE TABLE doors.t (a INT64)
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}]"
  error: Already Exists

- name: A default has the type of its column
  sql: CREATE TABLE doors.t (a INT64 DEFAULT TRUE)
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'INTEGER', 'defaultValueExpression': 'TRUE'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'INTEGER', 'defaultValueExpression': 'TRUE'}]"
  error: cannot be assigned to column type INT64

- name: A scale is within its type
  sql: CREATE TABLE doors.t (a NUMERIC(20, 12))
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC', 'precision': '20', 'scale': '12'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'NUMERIC', 'precision': '20', 'scale': '12'}]"
  error: S must be between 0 and 9

- name: A precision is at least the scale
  sql: CREATE TABLE doors.t (a NUMERIC(2, 5))
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC', 'precision': '2', 'scale': '5'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'NUMERIC', 'precision': '2', 'scale': '5'}]"
  error: P must be between 5 and 34

# Columns

- name: A column is added
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: ALTER TABLE doors.t ADD COLUMN b STRING
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]"
  then: ASSERT (SELECT a = 1 AND b IS NULL FROM doors.t)

- name: A new column is not required
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: ALTER TABLE doors.t ADD COLUMN b STRING NOT NULL
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING', 'mode': 'REQUIRED'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING', 'mode': 'REQUIRED'}]"
  error: Cannot add required fields
  sqlReason: invalidQuery

- name: A new column has no default
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: ALTER TABLE doors.t ADD COLUMN b INT64 DEFAULT 1
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'INTEGER', 'defaultValueExpression': '1'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'INTEGER', 'defaultValueExpression': '1'}]"
  error: Add field with default value

- name: A column is not added twice
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: ALTER TABLE doors.t ADD COLUMN A INT64
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'A', 'type': 'INTEGER'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'A', 'type': 'INTEGER'}]"
  error: already exists

- name: A column is relaxed
  given: CREATE TABLE doors.t (a INT64 NOT NULL)
  sql: ALTER TABLE doors.t ALTER COLUMN a DROP NOT NULL
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}]"
  then: INSERT doors.t VALUES (NULL)

- name: A field does not become required
  given: CREATE TABLE doors.t AS SELECT STRUCT(1 AS a) AS r
  sql: ALTER TABLE doors.t ALTER COLUMN r SET DATA TYPE STRUCT<a INT64 NOT NULL>
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'r', 'type': 'RECORD', 'fields': [{'name': 'a', 'type': 'INTEGER', 'mode': 'REQUIRED'}]}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'r', 'type': 'RECORD', 'fields': [{'name': 'a', 'type': 'INTEGER', 'mode': 'REQUIRED'}]}]"
  error: Field r.a has changed mode from NULLABLE to REQUIRED

- name: A struct gains a field
  given: CREATE TABLE doors.t AS SELECT STRUCT(1 AS a) AS r
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'r', 'type': 'RECORD', 'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'r', 'type': 'RECORD', 'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}]"
  then: ASSERT (SELECT r.a = 1 AND r.b IS NULL FROM doors.t)

- name: A precision widens
  given: CREATE TABLE doors.t (a NUMERIC(5, 2)); INSERT doors.t VALUES (1.25)
  sql: ALTER TABLE doors.t ALTER COLUMN a SET DATA TYPE NUMERIC(8, 3)
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC', 'precision': '8', 'scale': '3'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'NUMERIC', 'precision': '8', 'scale': '3'}]"
  then: INSERT doors.t VALUES (12345.125); ASSERT (SELECT SUM(a) = 12346.375 FROM doors.t)

- name: A precision is lifted
  given: CREATE TABLE doors.t (a NUMERIC(5, 2)); INSERT doors.t VALUES (1.25)
  sql: ALTER TABLE doors.t ALTER COLUMN a SET DATA TYPE NUMERIC
  then: INSERT doors.t VALUES (12345.125); ASSERT (SELECT SUM(a) = 12346.375 FROM doors.t)

- name: A scale does not take whole digits
  given: CREATE TABLE doors.t (a NUMERIC(5, 2)); INSERT doors.t VALUES (1.25)
  sql: ALTER TABLE doors.t ALTER COLUMN a SET DATA TYPE NUMERIC(5, 3)
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC', 'precision': '5', 'scale': '3'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'NUMERIC', 'precision': '5', 'scale': '3'}]"
  error: is assignable to the new type (NUMERIC(5, 3))

- name: A length widens
  given: CREATE TABLE doors.t (a STRING(20))
  sql: ALTER TABLE doors.t ALTER COLUMN a SET DATA TYPE STRING(30)
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'STRING', 'maxLength': '30'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'STRING', 'maxLength': '30'}]"
  then: INSERT doors.t VALUES (REPEAT('x', 30))

- name: A length is lifted
  given: CREATE TABLE doors.t (a STRING(20))
  sql: ALTER TABLE doors.t ALTER COLUMN a SET DATA TYPE STRING
  then: INSERT doors.t VALUES (REPEAT('x', 30))

- name: A column that is stated without its parameters keeps them
  given: CREATE TABLE doors.t (a NUMERIC(5, 2), r STRUCT<s STRING(20)>)
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC'}, {'name': 'r', 'type': 'RECORD', 'fields': [{'name': 's', 'type': 'STRING'}]}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'NUMERIC'}, {'name': 'r', 'type': 'RECORD', 'fields': [{'name': 's', 'type': 'STRING'}]}]"
  then: ASSERT (SELECT STRING_AGG(data_type ORDER BY column_name) = 'NUMERIC(5, 2),STRUCT<s STRING(20)>' FROM doors.INFORMATION_SCHEMA.COLUMNS)

- name: A length does not narrow
  given: CREATE TABLE doors.t (a STRING(20))
  sql: ALTER TABLE doors.t ALTER COLUMN a SET DATA TYPE STRING(10)
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'STRING', 'maxLength': '10'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'STRING', 'maxLength': '10'}]"
  error: is assignable to the new type (STRING(10))

- name: Only SQL gives a column another type
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'a', 'type': 'NUMERIC'}]"
  error: Only ALTER COLUMN SET DATA TYPE can

- name: Two constraints do not share a name
  given: CREATE TABLE doors.p (a INT64 PRIMARY KEY NOT ENFORCED); CREATE TABLE doors.t (a INT64, CONSTRAINT k FOREIGN KEY (a) REFERENCES doors.p (a) NOT ENFORCED)
  sql: ALTER TABLE doors.t ADD CONSTRAINT K FOREIGN KEY (a) REFERENCES doors.p (a) NOT ENFORCED
  rest: "PATCH tables/t {'tableConstraints': {'foreignKeys': [{'name': 'k', 'referencedTable': {'datasetId': 'doors', 'tableId': 'p'}, 'columnReferences': [{'referencingColumn': 'a', 'referencedColumn': 'a'}]}, {'name': 'K', 'referencedTable': {'datasetId': 'doors', 'tableId': 'p'}, 'columnReferences': [{'referencingColumn': 'a', 'referencedColumn': 'a'}]}]}}"
  error: already has the constraint K
  sqlReason: invalidQuery

# Snapshots

- name: A snapshot gains no column
  given: CREATE TABLE doors.t AS SELECT 1 AS a; CREATE SNAPSHOT TABLE doors.s CLONE doors.t
  sql: ALTER TABLE doors.s ADD COLUMN b STRING
  rest: "PATCH tables/s {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}}"
  form:
    to: tables/s/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]"
  error: currently has type SNAPSHOT

- name: A snapshot is not clustered anew
  given: CREATE TABLE doors.t AS SELECT 1 AS a; CREATE SNAPSHOT TABLE doors.s CLONE doors.t
  rest: "PATCH tables/s {'clustering': {'fields': ['a']}}"
  error: currently has type SNAPSHOT

- name: A snapshot can be described
  given: CREATE TABLE doors.t AS SELECT 1 AS a; CREATE SNAPSHOT TABLE doors.s CLONE doors.t
  sql: ALTER TABLE doors.s SET OPTIONS (description = 'Kept')
  rest: "PATCH tables/s {'description': 'Kept'}"
  form:
    to: tables/s/details
    description: Kept
    labels: ""
  then: ASSERT EXISTS (SELECT 1 FROM doors.INFORMATION_SCHEMA.TABLE_OPTIONS WHERE option_value LIKE '%Kept%')

# Views

- name: A view is created
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: CREATE VIEW doors.v AS SELECT a FROM doors.t
  rest: "POST tables {'tableReference': {'tableId': 'v'}, 'view': {'query': 'SELECT a FROM doors.t'}}"
  form:
    to: /views
    datasetId: my-project.doors
    table: v
    sql: SELECT a FROM doors.t
  then: ASSERT (SELECT a = 1 FROM doors.v)

- name: A view has a valid query
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: CREATE VIEW doors.v AS SELECT b FROM doors.t
  rest: "POST tables {'tableReference': {'tableId': 'v'}, 'view': {'query': 'SELECT b FROM doors.t'}}"
  form:
    to: /views
    datasetId: my-project.doors
    table: v
    sql: SELECT b FROM doors.t
  error: "Unrecognized name: b"

- name: A view does not read itself
  given: CREATE VIEW doors.v AS SELECT 1 AS a
  sql: CREATE OR REPLACE VIEW doors.v AS SELECT a FROM doors.v
  rest: "PATCH tables/v {'view': {'query': 'SELECT a FROM doors.v'}}"
  error: would refer to itself

- name: A view does not read itself through another
  given: CREATE VIEW doors.v AS SELECT 1 AS a; CREATE VIEW doors.w AS SELECT a FROM doors.v
  sql: CREATE OR REPLACE VIEW doors.v AS SELECT a FROM doors.w
  rest: "PATCH tables/v {'view': {'query': 'SELECT a FROM doors.w'}}"
  error: would refer to itself

- name: A view does not read itself through a function
  given: CREATE VIEW doors.v AS SELECT 1 AS a; CREATE TABLE FUNCTION doors.f() AS SELECT a FROM doors.v
  sql: CREATE OR REPLACE VIEW doors.v AS SELECT a FROM doors.f()
  rest: "PATCH tables/v {'view': {'query': 'SELECT a FROM doors.f()'}}"
  error: would refer to itself

- name: The columns of a view follow its query
  given: CREATE VIEW doors.v AS SELECT 1 AS a
  sql: CREATE OR REPLACE VIEW doors.v AS SELECT 2 AS b
  rest: "PATCH tables/v {'view': {'query': 'SELECT 2 AS b'}}"
  then: ASSERT (SELECT column_name = 'b' FROM doors.INFORMATION_SCHEMA.COLUMNS)

- name: A view gains no column
  given: CREATE VIEW doors.v AS SELECT 1 AS a
  rest: "PATCH tables/v {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}}"
  form:
    to: tables/v/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]"
  error: Its query has no column b

- name: A view that names its columns gains none
  given: CREATE VIEW doors.v (a) AS SELECT 1
  rest: "PATCH tables/v {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}}"
  form:
    to: tables/v/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]"
  error: Its query has no column b

- name: A column of a view is described
  given: CREATE VIEW doors.v (a) AS SELECT 1
  sql: ALTER VIEW doors.v ALTER COLUMN a SET OPTIONS (description = 'One')
  rest: "PATCH tables/v {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER', 'description': 'One'}]}}"
  form:
    to: tables/v/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER', 'description': 'One'}]"
  then: ASSERT (SELECT description = 'One' FROM doors.INFORMATION_SCHEMA.COLUMN_FIELD_PATHS)

- name: A view is not clustered
  given: CREATE VIEW doors.v AS SELECT 1 AS a
  rest: "PATCH tables/v {'clustering': {'fields': ['a']}}"
  error: cannot be partitioned or clustered

# External tables

- name: The place of an external table is checked before its files are read
  sql: CREATE EXTERNAL TABLE doors.`e!` OPTIONS (format = 'CSV', uris = ['gs://doors/*.csv'])
  rest: "POST tables {'tableReference': {'tableId': 'e!'}, 'externalDataConfiguration': {'sourceFormat': 'CSV', 'autodetect': true, 'sourceUris': ['gs://doors/*.csv']}}"
  error: Invalid table ID

- name: An external table gains no key
  given: CREATE EXTERNAL TABLE doors.e (a INT64) OPTIONS (format = 'CSV', uris = ['gs://doors/*.csv'])
  sql: ALTER TABLE doors.e ADD PRIMARY KEY (a) NOT ENFORCED
  rest: "PATCH tables/e {'tableConstraints': {'primaryKey': {'columns': ['a']}}}"
  error: cannot have tableConstraints

- name: An external table gains a column
  given: CREATE EXTERNAL TABLE doors.e (a INT64) OPTIONS (format = 'CSV', uris = ['gs://doors/*.csv'])
  sql: ALTER TABLE doors.e ADD COLUMN b STRING
  rest: "PATCH tables/e {'schema': {'fields': [{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]}}"
  form:
    to: tables/e/schema
    schemaText: "[{'name': 'a', 'type': 'INTEGER'}, {'name': 'b', 'type': 'STRING'}]"
  then: ASSERT (SELECT COUNT(*) = 2 FROM doors.INFORMATION_SCHEMA.COLUMNS)

- name: A column of an external table gets any type
  given: CREATE EXTERNAL TABLE doors.e (a INT64) OPTIONS (format = 'CSV', uris = ['gs://doors/*.csv'])
  sql: ALTER TABLE doors.e ALTER COLUMN a SET DATA TYPE STRING
  rest: "PATCH tables/e {'schema': {'fields': [{'name': 'a', 'type': 'STRING'}]}}"
  form:
    to: tables/e/schema
    schemaText: "[{'name': 'a', 'type': 'STRING'}]"
  then: ASSERT (SELECT data_type = 'STRING' FROM doors.INFORMATION_SCHEMA.COLUMNS)

- name: An external table keeps a column
  given: CREATE EXTERNAL TABLE doors.e (a INT64) OPTIONS (format = 'CSV', uris = ['gs://doors/*.csv'])
  sql: ALTER TABLE doors.e DROP COLUMN a
  rest: "PATCH tables/e {'schema': {'fields': []}}"
  form:
    to: tables/e/schema
    schemaText: "[]"
  error: must keep at least one column

- name: An external table keeps to buckets
  given: CREATE EXTERNAL TABLE doors.e (a INT64) OPTIONS (format = 'CSV', uris = ['gs://doors/*.csv'])
  sql: CREATE OR REPLACE EXTERNAL TABLE doors.e (a INT64) OPTIONS (format = 'CSV', uris = ['a.csv'])
  rest: "PATCH tables/e {'externalDataConfiguration': {'sourceUris': ['a.csv']}}"
  error: gs://

# Routines

- name: A table function returns a table
  rest: "POST routines {'routineReference': {'routineId': 'f'}, 'routineType': 'TABLE_VALUED_FUNCTION', 'definitionBody': 'SELECT 1 AS a', 'returnType': {'typeKind': 'INT64'}}"
  error: returns a table with named columns

- name: A function is replaced
  given: CREATE FUNCTION doors.f() AS (1)
  sql: CREATE OR REPLACE FUNCTION doors.f() AS (2)
  rest: "PUT routines/f {'routineType': 'SCALAR_FUNCTION', 'definitionBody': '2'}"
  then: ASSERT doors.f() = 2

- name: A function does not call itself
  given: CREATE FUNCTION doors.f() AS (1)
  sql: CREATE OR REPLACE FUNCTION doors.f() AS (doors.f() + 1)
  rest: "PUT routines/f {'routineType': 'SCALAR_FUNCTION', 'definitionBody': 'doors.f() + 1'}"
  error: would call itself

- name: A table function does not call itself through a view
  given: CREATE TABLE FUNCTION doors.f() AS SELECT 1 AS a; CREATE VIEW doors.v AS SELECT a FROM doors.f()
  sql: CREATE OR REPLACE TABLE FUNCTION doors.f() AS SELECT a FROM doors.v
  rest: "PUT routines/f {'routineType': 'TABLE_VALUED_FUNCTION', 'definitionBody': 'SELECT a FROM doors.v'}"
  error: would call itself

- name: A procedure may call itself
  given: CREATE PROCEDURE doors.p(n INT64) BEGIN SELECT 1; END
  sql: CREATE OR REPLACE PROCEDURE doors.p(n INT64) BEGIN IF n > 0 THEN CALL doors.p(n - 1); END IF; END
  rest: "PUT routines/p {'routineType': 'PROCEDURE', 'arguments': [{'name': 'n', 'dataType': {'typeKind': 'INT64'}}], 'definitionBody': 'IF n > 0 THEN CALL doors.p(n - 1); END IF'}"
  then: CALL doors.p(2)

- name: A function does not become a procedure
  given: CREATE FUNCTION doors.f() AS (1)
  sql: CREATE OR REPLACE PROCEDURE doors.f() BEGIN SELECT 1; END
  rest: "PUT routines/f {'routineType': 'PROCEDURE', 'definitionBody': 'SELECT 1'}"
  error: has type FUNCTION, not PROCEDURE

- name: A routine has a plain name
  sql: CREATE FUNCTION doors.`a-b`() AS (1)
  rest: "POST routines {'routineReference': {'routineId': 'a-b'}, 'definitionBody': '1'}"
  error: Routine IDs must contain only letters
  sqlReason: invalidQuery

- name: A procedure returns nothing
  rest: "POST routines {'routineReference': {'routineId': 'p'}, 'routineType': 'PROCEDURE', 'definitionBody': 'SELECT 1', 'returnType': {'typeKind': 'INT64'}}"
  error: cannot have a return type

# Expirations

- name: A default expiration is bounded
  sql: ALTER SCHEMA doors SET OPTIONS (default_table_expiration_days = 1e11)
  rest: "PATCH . {'defaultTableExpirationMs': '9223372036854775807'}"
  form:
    to: details
    description: ""
    labels: ""
    tableDays: "100000000000"
  error: at most 10,000 years
  sqlReason: invalidQuery

- name: The longest default expiration can be shown
  sql: ALTER SCHEMA doors SET OPTIONS (default_table_expiration_days = 3650000)
  rest: "PATCH . {'defaultTableExpirationMs': '315360000000000'}"
  form:
    to: details
    description: ""
    labels: ""
    tableDays: "3650000"
  then: CREATE TABLE doors.t AS SELECT 1 AS a; ASSERT (SELECT option_value LIKE '%9999-12-31%' FROM doors.INFORMATION_SCHEMA.TABLE_OPTIONS)

- name: A partition expiration is bounded
  given: CREATE TABLE doors.t (d DATE) PARTITION BY d
  sql: ALTER TABLE doors.t SET OPTIONS (partition_expiration_days = 1e11)
  rest: "PATCH tables/t {'timePartitioning': {'expirationMs': '9223372036854775807'}}"
  form:
    to: tables/t/details
    description: ""
    labels: ""
    partitionDays: "100000000000"
  error: at most 10,000 years
  sqlReason: invalidQuery

- name: A table expires within the range of TIMESTAMP
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  rest: "PATCH tables/t {'expirationTime': '9223372036854775807'}"
  form:
    to: tables/t/details
    description: ""
    labels: ""
    expiration: +10000-01-01T00:00
  error: before the year 10000

- name: An expiration that has passed deletes the table
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: ALTER TABLE doors.t SET OPTIONS (expiration_timestamp = '2001-01-01')
  rest: "PATCH tables/t {'expirationTime': '978307200000'}"
  then: CREATE TABLE doors.t AS SELECT 1 AS a

- name: A table that is created expired is gone
  sql: CREATE TABLE doors.t (a INT64) OPTIONS (expiration_timestamp = '2001-01-01')
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'expirationTime': '978307200000'}"
  then: CREATE TABLE doors.t AS SELECT 1 AS a

# Datasets, and deleting

- name: A dataset stays where it is
  sql: ALTER SCHEMA doors SET OPTIONS (location = 'EU')
  rest: "PATCH . {'location': 'EU'}"
  error: The location of a dataset cannot be changed
  sqlReason: invalidQuery

- name: A dataset with tables is not deleted unasked
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: DROP SCHEMA doors
  rest: DELETE .
  error: is still in use

- name: A table is deleted
  given: CREATE TABLE doors.t AS SELECT 1 AS a
  sql: DROP TABLE doors.t
  rest: DELETE tables/t
  form:
    to: tables/t/delete
    confirmation: t
  then: CREATE TABLE doors.t AS SELECT 1 AS a

- name: A missing table is not deleted
  sql: DROP TABLE doors.t
  rest: DELETE tables/t
  form:
    to: tables/t/delete
    confirmation: t
  error: "Not found: Table"

# Production definitions

- name: A column rounds by its mode
  sql: CREATE TABLE doors.t (a NUMERIC(3) OPTIONS (rounding_mode = 'ROUND_HALF_EVEN'))
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC', 'precision': '3', 'roundingMode': 'ROUND_HALF_EVEN'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'NUMERIC', 'precision': '3', 'roundingMode': 'ROUND_HALF_EVEN'}]"
  then: INSERT doors.t (a) VALUES (2.5); ASSERT (SELECT a FROM doors.t) = 2

- name: A new table takes its dataset's rounding mode
  given: ALTER SCHEMA doors SET OPTIONS (default_rounding_mode = 'ROUND_HALF_EVEN')
  sql: CREATE TABLE doors.t (a NUMERIC(3))
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC', 'precision': '3'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'NUMERIC', 'precision': '3'}]"
  then: INSERT doors.t (a) VALUES (2.5); ASSERT (SELECT a FROM doors.t) = 2

- name: Only a decimal has a rounding mode
  sql: CREATE TABLE doors.t (a FLOAT64 OPTIONS (rounding_mode = 'ROUND_HALF_EVEN'))
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'FLOAT', 'roundingMode': 'ROUND_HALF_EVEN'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'FLOAT', 'roundingMode': 'ROUND_HALF_EVEN'}]"
  error: cannot have a rounding mode
  sqlReason: invalidQuery

- name: A rounding mode is one of the two
  sql: CREATE TABLE doors.t (a NUMERIC(3) OPTIONS (rounding_mode = 'UP'))
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'NUMERIC', 'precision': '3', 'roundingMode': 'UP'}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'NUMERIC', 'precision': '3', 'roundingMode': 'UP'}]"
  error: Invalid rounding mode

- name: A column has a policy tag
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'STRING', 'policyTags': {'names': ['pii']}}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'STRING', 'policyTags': {'names': ['pii']}}]"
  then: ASSERT (SELECT policy_tags[0] FROM doors.INFORMATION_SCHEMA.COLUMNS) = 'pii'

- name: A column has one policy tag at most
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'STRING', 'policyTags': {'names': ['x', 'y']}}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'STRING', 'policyTags': {'names': ['x', 'y']}}]"
  error: only one policy tag

- name: A policy tag in another shape is not passed over
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'STRING', 'policyTags': ['pii']}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'STRING', 'policyTags': ['pii']}]"
  error: policyTags

- name: A record has no policy tag of its own
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'schema': {'fields': [{'name': 'a', 'type': 'RECORD', 'policyTags': {'names': ['x']}, 'fields': [{'name': 'b'}]}]}}"
  form:
    to: /new-table
    source: empty
    datasetId: my-project.doors
    table: t
    schemaText: "[{'name': 'a', 'type': 'RECORD', 'policyTags': {'names': ['x']}, 'fields': [{'name': 'b'}]}]"
  error: only the fields inside it

- name: A new column takes its table's rounding mode
  given: CREATE TABLE doors.t (id INT64) OPTIONS (default_rounding_mode = 'ROUND_HALF_EVEN')
  sql: ALTER TABLE doors.t ADD COLUMN a NUMERIC(3)
  rest: "PATCH tables/t {'schema': {'fields': [{'name': 'id', 'type': 'INTEGER'}, {'name': 'a', 'type': 'NUMERIC', 'precision': '3'}]}}"
  form:
    to: tables/t/schema
    schemaText: "[{'name': 'id', 'type': 'INTEGER'}, {'name': 'a', 'type': 'NUMERIC', 'precision': '3'}]"
  then: INSERT doors.t (a) VALUES (2.5); ASSERT (SELECT a FROM doors.t) = 2

- name: A table's staleness is kept
  given: CREATE TABLE doors.t (a INT64)
  sql: ALTER TABLE doors.t SET OPTIONS (max_staleness = '0-0 0 4:0:0')
  rest: "PATCH tables/t {'maxStaleness': '4:0:0'}"
  then: ASSERT (SELECT option_value FROM doors.INFORMATION_SCHEMA.TABLE_OPTIONS) = 'INTERVAL "0-0 0 4:0:0" YEAR TO SECOND'

- name: Staleness is not negative
  given: CREATE TABLE doors.t (a INT64)
  sql: ALTER TABLE doors.t SET OPTIONS (max_staleness = INTERVAL -4 HOUR)
  rest: "PATCH tables/t {'maxStaleness': '0-0 0 -4:0:0'}"
  error: cannot be negative

- name: A stored server takes no table with a key
  sql: CREATE TABLE doors.t OPTIONS (kms_key_name = 'projects/p/locations/us/keyRings/r/cryptoKeys/k') AS SELECT 1 AS a
  rest: "POST tables {'tableReference': {'tableId': 't'}, 'encryptionConfiguration': {'kmsKeyName': 'projects/p/locations/us/keyRings/r/cryptoKeys/k'}}"
  error: only on an ephemeral server

- name: A stored server takes no default key
  sql: ALTER SCHEMA doors SET OPTIONS (default_kms_key_name = 'projects/p/locations/us/keyRings/r/cryptoKeys/k')
  rest: "PATCH . {'defaultEncryptionConfiguration': {'kmsKeyName': 'projects/p/locations/us/keyRings/r/cryptoKeys/k'}}"
  error: only on an ephemeral server
