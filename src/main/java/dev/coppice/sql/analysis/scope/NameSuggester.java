package dev.coppice.sql.analysis.scope;

import dev.coppice.common.Names;
import java.util.Comparator;
import java.util.stream.Stream;

/** Finds the name that a mistyped one was meant to be. */
public final class NameSuggester {
    private static final int MAX_LENGTH = 64;

    private NameSuggester() {}

    /** The end of an error message: {@code ; Did you mean x?}, or nothing. */
    public static String didYouMean(String mistyped, Stream<String> names) {
        if (mistyped.length() < 3 || mistyped.length() > MAX_LENGTH) {
            return "";
        }
        int tolerance = Math.max(1, mistyped.length() / 3);
        String folded = Names.fold(mistyped);
        return names.filter(name -> Math.abs(name.length() - mistyped.length()) <= tolerance)
                .filter(name -> !name.equals(mistyped) && distance(folded, Names.fold(name)) <= tolerance)
                .min(Comparator.comparingInt(name -> distance(folded, Names.fold(name))))
                .map(name -> "; Did you mean " + name + "?")
                .orElse("");
    }

    /** How many insertions, deletions, changes and swaps of neighbours turn one into the other. */
    private static int distance(String from, String to) {
        int[][] costs = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    costs[i][j] = i + j;
                    continue;
                }
                int change = from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1;
                costs[i][j] = Math.min(costs[i - 1][j - 1] + change, Math.min(costs[i - 1][j], costs[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    costs[i][j] = Math.min(costs[i][j], costs[i - 2][j - 2] + 1);
                }
            }
        }
        return costs[from.length()][to.length()];
    }
}
