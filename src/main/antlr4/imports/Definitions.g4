// Statements that change the catalog.
parser grammar Definitions;

create: CREATE (OR REPLACE)? temporary? (createSchema | createRoutine | createTable | createView | unsupportedObject);
temporary: TEMP | TEMPORARY;
ifNotExists: IF NOT EXISTS;
ifExists: IF EXISTS;

createSchema: SCHEMA ifNotExists? tablePath defaultCollation? optionList?;

createTable
    : (EXTERNAL | SNAPSHOT)? TABLE ifNotExists? tablePath tableElements? tableOrigin? defaultCollation? layout
      connection? partitionColumns? optionList? (AS query)?
    ;
tableOrigin: kind=(LIKE | COPY | CLONE) tablePath systemTime?;
layout: (PARTITION BY partition=expression)? (CLUSTER BY identifier (',' identifier)*)?;
partitionColumns: WITH PARTITION COLUMNS tableElements?;
connection: WITH CONNECTION (tablePath | DEFAULT);
defaultCollation: DEFAULT COLLATE STRING_LITERAL;

tableElements: '(' tableElement (',' tableElement)* ','? ')';
tableElement: keyConstraint | columnDefinition;
columnDefinition: identifier columnSchema;
columnSchema: columnType columnAttribute*;
columnType
    : typeName ('(' typeParameter (',' typeParameter)* ')')?
    | ARRAY '<' columnSchema '>'
    | STRUCT '<' columnDefinition (',' columnDefinition)* '>'
    | rangeType
    ;
columnAttribute
    : PRIMARY KEY enforcement
    | (CONSTRAINT identifier)? reference
    | DEFAULT expression
    | NOT NULL
    | COLLATE STRING_LITERAL
    | optionList
    ;
keyConstraint
    : PRIMARY KEY identifierList enforcement
    | (CONSTRAINT ifNotExists? identifier)? FOREIGN KEY identifierList reference
    ;
reference: REFERENCES tablePath identifierList enforcement;
enforcement: (NOT? ENFORCED)?;

optionList: OPTIONS optionValues;
optionValues: '(' (optionValue (',' optionValue)* ','?)? ')';
optionValue: identifier '=' expression;

createView: VIEW ifNotExists? tablePath ('(' viewColumn (',' viewColumn)* ')')? optionList? AS query;
viewColumn: identifier optionList?;

createRoutine
    : AGGREGATE? FUNCTION routineHeader (RETURNS type)? (NOT? DETERMINISTIC)? (REMOTE connection | LANGUAGE identifier)?
      optionList? (AS (functionBody | STRING_LITERAL) optionList?)?                 # createFunction
    | TABLE FUNCTION routineHeader (RETURNS tableType)? optionList? AS query        # createTableFunction
    | PROCEDURE routineHeader (optionList? block | connection rest)                 # createProcedure
    ;
routineHeader: ifNotExists? tablePath '(' (routineParameter (',' routineParameter)*)? ')';
routineParameter: direction=(IN | OUT | INOUT)? identifier (ANY (TYPE | TABLE) | tableType | type) (NOT AGGREGATE)?;
tableType: TABLE '<' structField (',' structField)* '>';
functionBody: '(' expression ')' | QUERY_OPEN query ')';

alter: ALTER (kind=(TABLE | VIEW | SCHEMA) ifExists? tablePath alteration (',' alteration)* | unsupportedObject);
alteration
    : SET optionList                                                # setOptions
    | SET defaultCollation                                          # setCollation
    | ADD COLUMN ifNotExists? columnDefinition                      # addColumn
    | ADD keyConstraint                                             # addKey
    | DROP COLUMN ifExists? identifier                              # dropColumn
    | DROP (PRIMARY KEY ifExists? | CONSTRAINT ifExists? identifier) # dropKey
    | RENAME TO tablePath                                           # renameTable
    | RENAME COLUMN ifExists? from=identifier TO to=identifier      # renameColumn
    | ALTER COLUMN ifExists? identifier columnAlteration            # alterColumn
    ;
columnAlteration: SET (optionList | DATA TYPE columnSchema | DEFAULT expression) | DROP (NOT NULL | DEFAULT);

drop: DROP (objectKind ifExists? tablePath (CASCADE | RESTRICT)? | unsupportedObject);
objectKind: TABLE FUNCTION | (EXTERNAL | SNAPSHOT)? TABLE | VIEW | SCHEMA | FUNCTION | PROCEDURE;

grant
    : (GRANT roles ON (objectKind | PROJECT) tablePath TO | REVOKE roles ON (objectKind | PROJECT) tablePath FROM)
      STRING_LITERAL (',' STRING_LITERAL)*
    ;
roles: identifier (',' identifier)*;

// These are parsed only so far as to refuse them by name.
unsupportedStatement: (EXPORT MODEL | EXPORT TABLE) rest;
unsupportedObject: unsupportedKind rest;
unsupportedKind
    : MATERIALIZED VIEW | MODEL | (SEARCH | VECTOR) INDEX | ROW ACCESS POLICY | ALL ROW ACCESS POLICIES
    | EXTERNAL SCHEMA | CAPACITY | RESERVATION | ASSIGNMENT | CONNECTION | ORGANIZATION | PROJECT
    ;
rest: ~';'*;
