package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Operand.Form;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * These rules implement COLLATE. Types carry no collation here, so one cannot travel through a query. It holds for the
 * comparison or the sort that the call stands directly in, and is refused anywhere else.
 */
public final class Collation {
    public static final String FUNCTION = "COLLATE";

    /** The function whose result compares as its argument does under {@code und:ci}. */
    public static final String KEY = "$COLLATION_KEY";

    private static final Set<String> COMPARISONS = Stream.of(
                    Operator.EQUAL,
                    Operator.NOT_EQUAL,
                    Operator.LESS,
                    Operator.LESS_OR_EQUAL,
                    Operator.GREATER,
                    Operator.GREATER_OR_EQUAL,
                    Operator.IS_DISTINCT_FROM,
                    Operator.BETWEEN,
                    Operator.IN)
            .map(Operator::function)
            .collect(Collectors.toSet());

    private Collation() {}

    /** What to sort an operand by. */
    public static Expr sortKey(Operand operand) {
        return operand.form() == Form.COLLATED ? key(operand).expr() : operand.expr();
    }

    /** The result of a scalar call, which is marked if it is one of COLLATE. */
    static Operand of(Expr result) {
        return result instanceof Expr.Call call && call.function().equals(FUNCTION)
                ? Operand.collated(call.argument(0))
                : Operand.of(result);
    }

    /** A comparison with a collated operand compares the keys of all its strings. */
    static List<Operand> apply(String function, List<Operand> operands) {
        boolean applies = operands.stream().anyMatch(operand -> operand.form() == Form.COLLATED)
                && COMPARISONS.contains(function)
                && operands.stream().allMatch(operand -> Coercions.coerces(operand, ScalarType.STRING));
        return applies ? operands.stream().map(Collation::key).toList() : operands;
    }

    private static Operand key(Operand operand) {
        Expr text = Coercions.coerce(
                operand.form() == Form.COLLATED ? operand.parts().get(0) : operand, ScalarType.STRING);
        return Operand.of(new Expr.Call(KEY, List.of(text), ScalarType.STRING));
    }

    static CoppiceException misplaced() {
        return CoppiceException.notSupported("COLLATE anywhere but directly in a comparison or in ORDER BY");
    }
}
