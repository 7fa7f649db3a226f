package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.ScratchTable;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Report;
import dev.coppice.session.Session;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SubqueryContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Evaluates a script's expressions and queries. One that reads a table is a child job, and is billed. */
record Evaluator(Frame frame, QueryPlanner queries) {

    /** With a type, the expression must coerce to it. */
    Literal value(ExpressionContext node, @Nullable Type type) {
        StatementEnvironment environment = frame.session().environment(frame);
        QueryAnalyzer analyzer = new QueryAnalyzer(environment);
        Expr value = type == null
                ? analyzer.expression(node, Namespace.EMPTY, "a script expression")
                : analyzer.expression(node, Namespace.EMPTY, "a script expression", type);
        if (type != null && !value.type().equals(type)) {
            throw Syntax.error(
                    node,
                    "Cannot coerce expression " + Syntax.text(node) + " of type "
                            + value.type().sql() + " to type " + type.sql());
        }
        return valueOf(value, node, environment);
    }

    boolean holds(ExpressionContext condition) {
        return Literal.TRUE.equals(value(condition, ScalarType.BOOL));
    }

    /** Whether a CASE statement's subject equals the value of a WHEN. */
    boolean matches(Literal subject, ExpressionContext node) {
        Literal candidate = value(node, null);
        StatementEnvironment environment = frame.session().environment(frame);
        Expr equal = Syntax.at(node, () -> {
            SqlFunction.Resolved call = Functions.get(Operator.EQUAL.function())
                    .resolve(List.of(Operand.of(subject), operandOf(candidate)));
            return Operator.EQUAL.test(call.arguments().toArray(Expr[]::new));
        });
        return Literal.TRUE.equals(valueOf(equal, node, environment));
    }

    /** The rows of a FOR loop, which stay as they are whatever its body does, and the type of each. */
    record Rows(StructType type, ScratchTable table) implements AutoCloseable {
        @Override
        public void close() {
            table.close();
        }
    }

    Rows rows(SubqueryContext node) {
        SubqueryContext inner = node;
        while (inner.query() == null) {
            inner = inner.subquery();
        }
        StatementEnvironment environment = frame.session().environment(frame);
        Rel plan = new QueryAnalyzer(environment).query(inner.query());
        StructType type = new StructType(plan.columns().stream()
                .map(column -> new StructType.Field(column.name(), column.type()))
                .toList());
        return new Rows(
                type, asChild(plan, inner.query(), environment, query -> queries.materialize(query, frame.session())));
    }

    RowStream open(Rows rows) {
        return queries.execution(rows.table.scan(), frame.session()).open();
    }

    /** The one row of EXECUTE IMMEDIATE … INTO, in these types. No row gives NULLs. */
    List<@Nullable Object> onlyRow(QueryContext node, List<Type> types) {
        StatementEnvironment environment = frame.session().environment(frame);
        Rel plan = new QueryAnalyzer(environment).query(node, types);
        List<Type> found = plan.columns().stream().map(PlanColumn::type).toList();
        if (!found.equals(types)) {
            throw CoppiceException.invalidQuery(
                    "The query's columns " + found + " cannot be assigned to the INTO variables " + types);
        }
        List<List<@Nullable Object>> rows = asChild(
                new Rel.Limit(plan, 2, 0),
                node,
                environment,
                query -> query.open().toList());
        if (rows.size() > 1) {
            throw CoppiceException.invalidQuery("The query of EXECUTE IMMEDIATE with INTO produced more than one row");
        }
        return rows.isEmpty() ? Collections.nCopies(types.size(), null) : rows.get(0);
    }

    private static Operand operandOf(Literal value) {
        return value.value() == null ? Operand.NULL : Operand.literal(value);
    }

    private Literal valueOf(Expr value, ExpressionContext node, StatementEnvironment environment) {
        if (value instanceof Literal literal) {
            return literal;
        }
        Rel plan = new Rel.Project(Rel.Values.ONE_ROW, List.of(Assignment.of("", value)));
        Function<QueryExecution, List<List<@Nullable Object>>> read =
                query -> query.open().toList();
        boolean isPlain = frame.session().isDryRun()
                ? !value.contains(Expr.Subquery.class::isInstance)
                : plan.scans().isEmpty();
        List<List<@Nullable Object>> rows =
                isPlain ? read.apply(queries.execution(plan, frame.session())) : asChild(plan, node, environment, read);
        return new Literal(value.type(), rows.get(0).get(0));
    }

    private <T> T asChild(
            Rel plan, ParserRuleContext node, StatementEnvironment environment, Function<QueryExecution, T> read) {
        Session session = frame.session();
        List<T> result = new ArrayList<>();
        frame.script().child(Syntax.text(node), () -> {
            QueryExecution query = queries.charged(plan, session);
            if (!session.isDryRun()) {
                result.add(read.apply(query));
            }
            return Outcome.of(
                    Report.of("SELECT")
                            .withReferencedTables(environment.dependencies().tables()),
                    query);
        });
        if (result.isEmpty()) {
            throw new DryRunStop(node);
        }
        return result.get(0);
    }
}
