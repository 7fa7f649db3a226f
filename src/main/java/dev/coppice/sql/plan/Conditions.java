package dev.coppice.sql.plan;

import dev.coppice.type.ScalarType;
import java.util.List;

/** Takes conditions apart at AND, and puts them together. */
public final class Conditions {

    private Conditions() {}

    /** The parts that must all hold. TRUE has none. */
    public static List<Expr> conjuncts(Expr condition) {
        if (condition instanceof Expr.Call call && call.is(Operator.AND)) {
            return call.arguments().stream()
                    .flatMap(part -> conjuncts(part).stream())
                    .toList();
        }
        return condition.equals(Expr.Literal.TRUE) ? List.of() : List.of(condition);
    }

    public static Expr all(List<Expr> conditions) {
        return combine(Operator.AND, conditions, Expr.Literal.TRUE);
    }

    public static Expr any(List<Expr> conditions) {
        return combine(Operator.OR, conditions, Expr.Literal.FALSE);
    }

    private static Expr combine(Operator operator, List<Expr> conditions, Expr ofNone) {
        return switch (conditions.size()) {
            case 0 -> ofNone;
            case 1 -> conditions.get(0);
            default -> new Expr.Call(operator.function(), List.copyOf(conditions), ScalarType.BOOL);
        };
    }
}
