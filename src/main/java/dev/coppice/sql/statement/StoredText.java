package dev.coppice.sql.statement;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.relation.SystemTime;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.grammar.GoogleSqlParser;
import dev.coppice.sql.grammar.GoogleSqlParser.BlockContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.parse.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Analyzes the SQL that is kept with a view or a routine, whether DDL, the API or the console brings it. */
public record StoredText(Environment environment) {
    static final String ONLY_PROCEDURES = "Only a procedure's arguments can be IN, OUT or INOUT";
    static final String ONLY_AGGREGATES = "Only an aggregate function's arguments can be NOT AGGREGATE";

    /** Names resolve as they will in the view. Any authorization that the view has was for its old text, and so has no say. */
    public QueryAnalyzer analyzerOfView(TableId view) {
        return new QueryAnalyzer(environment.inside(view.datasetId().routine(view.table())));
    }

    /** DDL gives a block, and the API may give bare statements. */
    public static BlockContext procedureBody(Routine procedure) {
        List<StepContext> steps = SqlParser.script(procedure.body()).step();
        boolean isBlock = steps.size() == 1
                && steps.get(0).getStart().getType() == GoogleSqlParser.BEGIN
                && steps.get(0).getStop().getType() == GoogleSqlParser.END;
        String text = isBlock
                ? procedure.body()
                : steps.stream()
                        .map(step -> Syntax.text(step) + ";\n")
                        .collect(Collectors.joining("", "BEGIN ", "END"));
        return SqlParser.parse(text, GoogleSqlParser::standaloneBlock).block();
    }

    /** An error's place, if it has one, is in the body. A body with an ANY TYPE parameter is analyzed when it is called. */
    public void check(Routine routine) {
        Set<String> names = new HashSet<>();
        for (Routine.Parameter parameter : routine.parameters()) {
            if (!names.add(Names.fold(parameter.name()))) {
                throw CoppiceException.invalidQuery("Duplicate argument name " + parameter.name());
            }
            if (parameter.mode() == Routine.Mode.NOT_AGGREGATE) {
                if (routine.kind() != Routine.Kind.AGGREGATE_FUNCTION) {
                    throw CoppiceException.invalidQuery(ONLY_AGGREGATES);
                }
            } else if (parameter.mode() != Routine.Mode.IN && routine.kind() != Routine.Kind.PROCEDURE) {
                throw CoppiceException.invalidQuery(ONLY_PROCEDURES);
            }
        }
        if (routine.kind() == Routine.Kind.TABLE_VALUED_FUNCTION) {
            SystemTime.refuseInTableFunction(SqlParser.query(routine.body()));
        }
        if (routine.kind() == Routine.Kind.PROCEDURE) {
            ScriptChecker.checkProcedure(procedureBody(routine), routine.parameters());
        } else if (routine.parameters().stream().allMatch(parameter -> parameter.type() != null)) {
            new QueryAnalyzer(environment).resultType(routine);
        } else if (routine.kind().isExpression()) {
            SqlParser.expression(routine.body());
        } else {
            SqlParser.query(routine.body());
        }
    }
}
