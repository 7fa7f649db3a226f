parser grammar GoogleSqlParser;

options { tokenVocab = GoogleSqlLexer; }

import Scripts, Definitions, Changes, Queries, Expressions;

script: step (';' step)* ';'? EOF;

statement
    : query
    | insert | update | delete | truncate | merge | loadData | exportData
    | create | alter | drop | UNDROP createSchema | grant | assertion | unsupportedStatement
    ;

statementKeyword
    : ACCESS | ADD | ALTER | ASSERT | ASSIGNMENT | BEGIN | BREAK | CAPACITY | CASCADE | CLONE | CLUSTER | COLUMN
    | COLUMNS | COMMIT | CONNECTION | CONSTRAINT | CONTINUE | COPY | DATA | DECLARE | DELETE | DETERMINISTIC | DO
    | ELSEIF | ENFORCED | ERROR | EXCEPTION | EXECUTE | EXPORT | EXTERNAL | FILES | FOREIGN | FUNCTION | GRANT
    | IMMEDIATE | INDEX | INOUT | INSERT | ITERATE | KEY | LANGUAGE | LEAVE | LOAD | LOOP | MATCHED | MATERIALIZED
    | MESSAGE | OPTIONS | ORGANIZATION | OUT | OVERWRITE | PARTITIONS | POLICIES | POLICY | PRIMARY | PROCEDURE
    | PROJECT | RAISE | REFERENCES | REMOTE | REPEAT | RESERVATION | RESTRICT | RETURN | RETURNS | REVOKE | ROLLBACK
    | SCHEMA | SEARCH | SNAPSHOT | SOURCE | TARGET | TEMP | TEMPORARY | TRANSACTION | TRUNCATE | TYPE | UNDROP | UNTIL
    | UPDATE | VALUES | VECTOR | VIEW | WHILE
    ;
