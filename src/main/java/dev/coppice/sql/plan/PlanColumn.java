package dev.coppice.sql.plan;

import dev.coppice.type.Type;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * Identifies a column of a plan, and serves as the expression that reads it. Exactly one node defines each id. The name
 * is only for people: it is empty for an anonymous column, and never reaches an engine.
 */
public record PlanColumn(long id, String name, Type type) implements Expr {
    private static final AtomicLong IDS = new AtomicLong();

    /** A column whose id no other has. */
    public static PlanColumn fresh(String name, Type type) {
        return new PlanColumn(IDS.incrementAndGet(), name, type);
    }

    @Override
    public Expr mapChildren(UnaryOperator<Expr> change) {
        return this;
    }

    @Override
    public String toString() {
        return name + "#" + id;
    }
}
