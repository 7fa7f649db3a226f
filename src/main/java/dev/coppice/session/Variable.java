package dev.coppice.session;

import dev.coppice.metadata.Column;
import dev.coppice.sql.plan.Expr.Literal;

/**
 * Holds the value of a script's variable.
 *
 * @param declaration its name, its type and its type's parameters
 * @param size the length of the value's text, by which the limits count
 */
public record Variable(Column declaration, Literal value, long size) {}
