package dev.coppice.sql.function;

import dev.coppice.sql.function.Operand.Form;
import dev.coppice.sql.function.Signature.Pairing;
import dev.coppice.sql.function.TypePattern.ArrayOf;
import dev.coppice.sql.function.TypePattern.Variable;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The types that a signature's variables have in one call. */
record TypeBindings(Map<Variable, Type> types) {

    static TypeBindings infer(List<Pairing> pairings) throws Mismatch {
        Map<Variable, List<Operand>> uses = new HashMap<>();
        for (Pairing pairing : pairings) {
            TypePattern pattern = pairing.parameter().pattern;
            if (pattern instanceof Variable variable) {
                uses.computeIfAbsent(variable, unused -> new ArrayList<>()).add(pairing.operand());
            } else if (pattern instanceof ArrayOf array) {
                uses.computeIfAbsent(array.element(), unused -> new ArrayList<>())
                        .addAll(elements(pairing.operand()));
            }
        }
        Map<Variable, Type> types = new HashMap<>();
        for (Map.Entry<Variable, List<Operand>> use : uses.entrySet()) {
            types.put(
                    use.getKey(),
                    Coercions.supertype(use.getValue()).orElseThrow(() -> noSupertype(use.getKey(), use.getValue())));
        }
        return new TypeBindings(types);
    }

    private static List<Operand> elements(Operand operand) {
        if (!(operand.type() instanceof ArrayType array)) {
            return List.of();
        }
        return operand.form() == Form.CONSTRUCTOR
                ? operand.parts()
                : List.of(Operand.of(Literal.nullOf(array.element())));
    }

    private static Mismatch noSupertype(Variable variable, List<Operand> operands) {
        return new Mismatch("Unable to find common supertype for templated argument <" + variable.sql()
                + ">\n      Input types for <" + variable.sql() + ">: "
                + operands.stream().map(Operand::describe).distinct().collect(Collectors.joining(", ", "{", "}")));
    }

    /** The type that a pattern stands for. One that leaves it open gives INT64, as NULL does. */
    Type typeOf(TypePattern pattern) {
        if (pattern instanceof TypePattern.Exact exact) {
            return exact.type();
        }
        if (pattern instanceof ArrayOf array) {
            return new ArrayType(typeOf(array.element()));
        }
        return pattern instanceof Variable variable ? types.getOrDefault(variable, ScalarType.INT64) : ScalarType.INT64;
    }
}
