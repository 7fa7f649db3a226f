package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How errors and the manual speak of a function.
 *
 * @param label its kind and its name, such as "aggregate function SUM" or "operator +"
 * @param packsInterval whether a count and a date part are written as one INTERVAL
 */
record Wording(String label, boolean packsInterval) {
    /** BigQuery names the arguments of these on the error's first line. */
    private static final Set<String> COMPARISONS = Set.of("=", "!=", "<", "<=", ">", ">=", "LIKE", "IN");

    String name() {
        return label.replaceFirst("^.*?(function|operator) ", "");
    }

    String spell(Signature signature) {
        String parameters = packed(signature.toString());
        boolean infix = label.startsWith("operator") && signature.parameters().size() == 2 && !name().contains("[");
        return infix ? parameters.replace(", ", " " + name() + " ") : name() + "(" + parameters + ")";
    }

    CoppiceException noMatch(List<Operand> operands, List<Map.Entry<Signature, Mismatch>> mismatches) {
        String types = packed(operands.stream()
                .map(operand -> (operand.name().isEmpty() ? "" : operand.name() + " => ") + operand.describe())
                .collect(Collectors.joining(", ")));
        String introduction =
                packsInterval || COMPARISONS.contains(name()) ? " for argument types: " : "\n  Argument types: ";
        return CoppiceException.invalidQuery("No matching signature for " + label
                + (operands.isEmpty() ? " with no arguments" : introduction + types)
                + mismatches.stream()
                        .map(entry -> "\n  Signature: " + spell(entry.getKey()) + "\n    "
                                + entry.getValue().getMessage())
                        .collect(Collectors.joining()));
    }

    private String packed(String types) {
        return packsInterval
                ? types.replace("[INT64], [DATE_TIME_PART]", "[INT64, DATE_TIME_PART]")
                        .replace("INT64, DATE_TIME_PART", "INTERVAL INT64 DATE_TIME_PART")
                : types;
    }
}
