package dev.coppice.engine.duckdb;

import dev.coppice.metadata.CachedBlocks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the tests of a block's number that keep just the chosen blocks of a file of the scan cache. */
public final class CachedBlockSql {
    /** The file's one table of rows. Its first column is the number of a row's block. */
    public static final String TABLE = "block_rows";

    private static final int MOST_RANGES = 3;

    /** DuckDB compares each row group with each number in a list, so over more blocks than this a slice is quicker. */
    private static final int WIDEST_LIST = 16_384;

    private CachedBlockSql() {}

    public static boolean isQuick(BitSet chosen) {
        return !isSparse(chosen) || span(chosen) <= WIDEST_LIST;
    }

    static List<String> tests(String number, CachedBlocks blocks) {
        BitSet chosen = blocks.chosen();
        List<String> tests = new ArrayList<>();
        if (span(chosen) < blocks.count()) {
            tests.add(number + between(chosen.nextSetBit(0), chosen.length()));
        }
        BitSet gaps = (BitSet) chosen.clone();
        gaps.flip(chosen.nextSetBit(0), chosen.length());
        List<String> outsideGaps = new ArrayList<>();
        for (int from = gaps.nextSetBit(0), to; from >= 0; from = gaps.nextSetBit(to)) {
            if (outsideGaps.size() == MOST_RANGES) {
                tests.add(isSparse(chosen) ? isAmong(number, chosen) : "NOT " + isAmong(number, gaps));
                return tests;
            }
            to = gaps.nextClearBit(from);
            outsideGaps.add(number + " NOT" + between(from, to));
        }
        tests.addAll(outsideGaps);
        return tests;
    }

    private static int span(BitSet chosen) {
        return chosen.length() - chosen.nextSetBit(0);
    }

    private static boolean isSparse(BitSet chosen) {
        return chosen.cardinality() < span(chosen) / 2;
    }

    private static String between(int first, int end) {
        return " BETWEEN " + first + " AND " + (end - 1);
    }

    /** DuckDB makes an IN of it, and parses one string far sooner than many numbers. */
    private static String isAmong(String number, BitSet blocks) {
        String list = blocks.stream().mapToObj(Integer::toString).collect(Collectors.joining(","));
        return "list_contains('[" + list + "]'::INT[], " + number + ")";
    }
}
