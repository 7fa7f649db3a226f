package dev.coppice.sql.statement;

import dev.coppice.common.Position;
import dev.coppice.metadata.Table;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An alteration is one step of a change to a table. It says what is wanted, and leaves what is allowed to its caller.
 *
 * @param position its place in a statement, if it comes from one
 */
public record Alteration(
        UnaryOperator<Table> change, @Nullable Position position) {}
