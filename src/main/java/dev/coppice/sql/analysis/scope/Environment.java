package dev.coppice.sql.analysis.scope;

import dev.coppice.common.id.MemberId;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.UndeclaredParameters;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Tells the analyzer all that it may know of the world outside the text. A path is a name split at its dots, inside backticks
 * too, so it has one to four parts.
 */
public interface Environment {

    /**
     * The table or view that a FROM clause names. This settles the default dataset, temporary tables, partition
     * decorators, INFORMATION_SCHEMA and access, and throws where there is no such table.
     */
    Table table(List<String> path);

    /** The same table as it was at a moment. A statement sees each table at one moment alone. */
    Table tableAt(List<String> path, Instant moment);

    /** The rows that commits changed in that table. A statement that asks for this is not cached. */
    ChangedRows changes(List<String> path, ChangeRequest request);

    /** The value of an expression that reads no table. */
    Literal evaluate(Expr constant);

    /** The same environment with another default time zone. */
    Environment inZone(DefaultZone zone);

    /** The tables that a wildcard stands for, at least one. The path's last part is the prefix before the star. */
    List<Table> tablesWithPrefix(List<String> path);

    /** A user's function or procedure, temporary or stored. */
    Optional<Routine> routine(List<String> path);

    /** The environment of a view's or a stored routine's own text. It has no variables or parameters. */
    Environment inside(MemberId owner);

    /** A script's variable. */
    Optional<Literal> variable(String name);

    /** {@code @@name}, given without the at signs and with its dots. */
    Optional<Literal> systemVariable(String name);

    /** {@code @name}. */
    Optional<Literal> parameter(String name);

    /** The {@code ?} at this place in the whole text, from 0. */
    Optional<Literal> parameter(int index);

    /** Present where a parameter with no value is no error. */
    default Optional<UndeclaredParameters> undeclaredParameters() {
        return Optional.empty();
    }

    /** When the statement began, or its transaction. A statement that asks for this is not cached. */
    Instant now();

    /** Who runs the statement. A statement that asks for this is not cached. */
    String user();

    DefaultZone zone();
}
