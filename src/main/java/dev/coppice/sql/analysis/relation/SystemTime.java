package dev.coppice.sql.analysis.relation;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.analysis.expression.ExpressionAnalyzer;
import dev.coppice.sql.analysis.scope.Clause;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.FunctionCallContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SystemTimeContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.Trees;

/** Works out the moment of a FOR SYSTEM_TIME AS OF. */
public final class SystemTime {
    private static final String CLAUSE = "FOR SYSTEM_TIME AS OF";

    /** BigQuery's documents give this clause a default zone of its own. */
    private static final DefaultZone ZONE = DefaultZone.named("America/Los_Angeles");

    private SystemTime() {}

    public static Instant of(SystemTimeContext node, Scope outer) {
        Environment environment = outer.environment().inZone(ZONE);
        checkSelfContained(node, environment);
        Scope scope = new Scope(
                outer.analysis(),
                environment,
                outer.tables(),
                outer,
                Namespace.EMPTY,
                Scope.Locals.NONE,
                Clause.plain(CLAUSE));
        Operand operand = ExpressionAnalyzer.analyze(node.expression(), scope).in(ZONE);
        if (!Coercions.coerces(operand, ScalarType.TIMESTAMP)) {
            throw Syntax.error(
                    node.expression(),
                    CLAUSE + " must be of type TIMESTAMP but was of type "
                            + operand.type().sql());
        }
        Expr value = Syntax.at(node.expression(), () -> Coercions.coerce(operand, ScalarType.TIMESTAMP));
        if (varies(value)) {
            throw Syntax.error(
                    node.expression(),
                    CLAUSE + " must be a constant expression, without columns or volatile functions");
        }
        Literal literal = Syntax.at(node.expression(), () -> environment.evaluate(value));
        if (literal.value() instanceof Instant moment) {
            return moment;
        }
        if (environment.undeclaredParameters().isPresent()) {
            // A dry run that only asks for the parameters' types.
            return environment.now();
        }
        throw Syntax.error(node.expression(), CLAUSE + " cannot be NULL");
    }

    /** Whether a time has no one value that analysis could work out. */
    static boolean varies(Expr time) {
        return time.contains(
                part -> part instanceof PlanColumn || part instanceof Expr.Subquery || Functions.isVolatile(part));
    }

    private static void checkSelfContained(ParserRuleContext node, Environment environment) {
        if (node instanceof QueryContext) {
            throw Syntax.error(node, CLAUSE + " cannot contain a subquery");
        }
        if (node instanceof FunctionCallContext call
                && environment.routine(Syntax.path(call.functionName())).isPresent()) {
            throw Syntax.error(node, CLAUSE + " cannot call a user-defined function");
        }
        node.getRuleContexts(ParserRuleContext.class).forEach(child -> checkSelfContained(child, environment));
    }

    /** @param what the kind of thing that has no past */
    static CoppiceException notFor(SystemTimeContext node, String what) {
        return Syntax.error(node, CLAUSE + " cannot be used with " + what);
    }

    public static void refuseInTableFunction(QueryContext body) {
        Trees.getDescendants(body).forEach(node -> {
            if (node instanceof SystemTimeContext time) {
                throw notFor(time, "a table in the body of a table function");
            }
        });
    }
}
