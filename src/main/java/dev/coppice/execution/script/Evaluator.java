package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.ScratchTable;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.script.ParsedExpression;
import dev.coppice.sql.script.ParsedQuery;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Evaluates a script's expressions and queries. One that reads a table is a child job, and is billed. */
record Evaluator(Frame frame, QueryPlanner queries) {

    /** With a type, the expression must coerce to it. */
    Literal value(ParsedExpression node, @Nullable Type type) {
        StatementEnvironment environment = frame.session().environment(frame);
        return valueOf(node.analyze(environment, type), node.span(), environment);
    }

    boolean holds(ParsedExpression condition) {
        return Literal.TRUE.equals(value(condition, ScalarType.BOOL));
    }

    /** Whether a CASE statement's subject equals the value of a WHEN. */
    boolean matches(Literal subject, ParsedExpression node) {
        Literal candidate = value(node, null);
        StatementEnvironment environment = frame.session().environment(frame);
        return Literal.TRUE.equals(valueOf(equality(subject, candidate, node.span()), node.span(), environment));
    }

    private Expr equality(Literal subject, Literal candidate, Span place) {
        try {
            SqlFunction.Resolved call = Functions.get(Operator.EQUAL.function())
                    .resolve(List.of(
                            Operand.of(subject),
                            operandOf(candidate).in(frame.session().locals().zone())));
            return Operator.EQUAL.test(call.arguments().toArray(Expr[]::new));
        } catch (CoppiceException e) {
            throw e.at(place.position());
        }
    }

    /** The rows of a FOR loop, which stay as they are whatever its body does, and the type of each. */
    record Rows(StructType type, ScratchTable table) implements AutoCloseable {
        @Override
        public void close() {
            table.close();
        }
    }

    Rows rows(ParsedQuery node) {
        StatementEnvironment environment = frame.session().environment(frame);
        Rel plan = node.analyze(new QueryAnalyzer(environment));
        StructType type = new StructType(plan.columns().stream()
                .map(column -> new StructType.Field(column.name(), column.type()))
                .toList());
        return new Rows(
                type, asChild(plan, node.span(), environment, query -> queries.materialize(query, frame.session())));
    }

    RowStream open(Rows rows) {
        return queries.execution(rows.table.scan(), frame.session()).open();
    }

    /** The one row of EXECUTE IMMEDIATE … INTO, in these types. No row gives NULLs. */
    List<@Nullable Object> onlyRow(ParsedQuery node, List<Type> types) {
        StatementEnvironment environment = frame.session().environment(frame);
        Rel plan = node.analyze(new QueryAnalyzer(environment), types);
        List<Type> found = plan.columns().stream().map(PlanColumn::type).toList();
        if (!found.equals(types)) {
            throw CoppiceException.invalidQuery(
                    "The query's columns " + found + " cannot be assigned to the INTO variables " + types);
        }
        List<List<@Nullable Object>> rows =
                asChild(new Rel.Limit(plan, 2, 0), node.span(), environment, query -> query.read(RowStream::toList));
        if (rows.size() > 1) {
            throw CoppiceException.invalidQuery("The query of EXECUTE IMMEDIATE with INTO produced more than one row");
        }
        return rows.isEmpty() ? Collections.nCopies(types.size(), null) : rows.get(0);
    }

    private static Operand operandOf(Literal value) {
        return value.value() == null ? Operand.NULL : Operand.literal(value);
    }

    private Literal valueOf(Expr value, Span place, StatementEnvironment environment) {
        if (value instanceof Literal literal) {
            return literal;
        }
        Rel plan = new Rel.Project(Rel.Values.ONE_ROW, List.of(Assignment.of("", value)));
        Function<QueryExecution, List<List<@Nullable Object>>> read = query -> query.read(RowStream::toList);
        List<List<@Nullable Object>> rows = frame.script().mode().needsChild(value, plan)
                ? asChild(plan, place, environment, read)
                : read.apply(queries.execution(plan, frame.session()));
        return new Literal(value.type(), rows.get(0).get(0));
    }

    /** A dry run counts the query's cost, and then stops for want of its rows. */
    private <T> T asChild(Rel plan, Span place, StatementEnvironment environment, Function<QueryExecution, T> read) {
        Report report = Report.of("SELECT")
                .withReferencedTables(environment.dependencies().tables());
        List<T> result = new ArrayList<>();
        frame.script().child(ScriptPlace.Kind.EXPRESSION, place, () -> {
            QueryExecution query = queries.charged(plan, frame.session());
            return new PreparedStatement(() -> Outcome.of(report, query), () -> {
                result.add(read.apply(query));
                return Outcome.of(report, query);
            });
        });
        frame.script().mode().requireRun(place);
        return result.get(0);
    }
}
