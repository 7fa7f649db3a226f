package dev.coppice.sql.analysis.scope;

import dev.coppice.sql.function.CallContext;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A scope holds all that a name may mean at one place in the text. Each level of query has one, and looks in the next one out for
 * what it lacks.
 */
public record Scope(
        AnalysisState analysis,
        Environment environment,
        WithTables tables,
        @Nullable Scope outer,
        Namespace names,
        Locals locals,
        Clause clause)
        implements CallContext {

    /** Finds the names that come before a FROM clause's: SELECT aliases, a function's parameters, WITH variables. */
    public interface Locals {
        Locals NONE = (name, clause) -> null;

        @Nullable
        Operand find(String name, Clause clause);
    }

    /** Gives the tables of the WITH clauses that are in sight. */
    public interface WithTables {
        WithTables NONE = name -> null;

        /** A plan of its own for one reference, or null if none has that name. */
        @Nullable
        AnalyzedQuery reference(String name);
    }

    public static Scope root(AnalysisState analysis, Environment environment) {
        return new Scope(
                analysis, environment, WithTables.NONE, null, Namespace.EMPTY, Locals.NONE, Clause.plain("this place"));
    }

    /** The scope of a clause of a query inside this scope. */
    public Scope nested(Namespace inner, Clause innerClause) {
        return new Scope(analysis, environment, tables, this, inner, Locals.NONE, innerClause);
    }

    public Scope nested(Namespace inner, String clauseName) {
        return nested(inner, Clause.plain(clauseName));
    }

    public AnalyzedQuery analyzeNested(QueryContext node) {
        return analysis.nestedQueries().analyze(node, this);
    }

    public Scope withTables(WithTables changed) {
        return new Scope(analysis, environment, changed, outer, names, locals, clause);
    }

    public Scope withLocals(Locals changed) {
        return new Scope(analysis, environment, tables, outer, names, changed, clause);
    }

    public Scope withClause(Clause changed) {
        return new Scope(analysis, environment, tables, outer, names, locals, changed);
    }

    @Override
    public Instant now() {
        return environment.now();
    }

    @Override
    public DefaultZone zone() {
        return environment.zone();
    }

    @Override
    public String user() {
        return environment.user();
    }
}
