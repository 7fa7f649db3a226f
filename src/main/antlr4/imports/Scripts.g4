parser grammar Scripts;

steps: (step ';')*;

step
    : statement                                                                 # statementStep
    | DECLARE identifier (',' identifier)* (type (DEFAULT expression)? | DEFAULT expression) # declareStep
    | SET (identifier | identifierList | SYSTEM_VARIABLE) '=' expression        # setStep
    | IF branch (ELSEIF branch)* (ELSE otherwise=steps)? END IF                 # ifStep
    | CASE expression? (WHEN branch)+ (ELSE otherwise=steps)? END CASE          # caseStep
    | LABEL? (block | loop) identifier?                                         # labelledStep
    | kind=(BREAK | LEAVE | CONTINUE | ITERATE) identifier?                     # jumpStep
    | RETURN                                                                    # returnStep
    | RAISE (USING MESSAGE '=' expression)?                                     # raiseStep
    | CALL tablePath '(' (expression (',' expression)*)? ')'                    # callStep
    | EXECUTE IMMEDIATE expression (INTO identifier (',' identifier)*)? (USING aliased (',' aliased)*)? # executeStep
    | kind=(BEGIN | COMMIT | ROLLBACK) TRANSACTION?                             # transactionStep
    ;

assertion: ASSERT expression (AS STRING_LITERAL)?;
branch: expression THEN steps;
block: BEGIN body=steps (EXCEPTION WHEN ERROR THEN handler=steps)? END;
standaloneBlock: block ';'? EOF;

loop
    : LOOP steps END LOOP
    | WHILE whileCondition=expression DO steps END WHILE
    | REPEAT steps UNTIL untilCondition=expression END REPEAT
    | FOR identifier IN subquery DO steps END FOR
    ;
