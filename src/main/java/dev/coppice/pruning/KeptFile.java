package dev.coppice.pruning;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Statistics;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Verdict;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * A kept file is one in which some row may pass a test. Nobody changes the sets.
 *
 * @param blocks those in which some row may pass
 * @param whole those of them in which every row passes
 */
public record KeptFile(DataFile file, FileStatistics footer, BitSet blocks, BitSet whole) {

    static List<KeptFile> select(List<Partition> partitions, RowTest test, Function<DataFile, FileStatistics> footers) {
        List<KeptFile> kept = new ArrayList<>();
        for (Partition partition : partitions) {
            for (DataFile file : partition.files()) {
                FileStatistics footer = footers.apply(file);
                BitSet all = new BitSet();
                all.set(0, footer.blocks().size());
                KeptFile judged = new KeptFile(file, footer, all, all).judge(test);
                if (!judged.blocks.isEmpty()) {
                    kept.add(judged);
                }
            }
        }
        return kept;
    }

    /** The same among blocks that a weaker test has kept. */
    static List<KeptFile> select(List<KeptFile> files, RowTest test) {
        return files.stream()
                .map(kept -> kept.judge(test))
                .filter(kept -> !kept.blocks.isEmpty())
                .toList();
    }

    /** Judges the file, and then these blocks by the parts of the test that the file leaves open. */
    private KeptFile judge(RowTest test) {
        KeptFile kept = new KeptFile(file, footer, new BitSet(), new BitSet());
        List<RowTest> open = new ArrayList<>();
        for (RowTest part : test.conjuncts()) {
            Verdict verdict = part.verdict(footer::bounds);
            if (verdict == Verdict.NONE) {
                return kept;
            }
            if (verdict == Verdict.SOME) {
                open.add(part);
            }
        }
        if (open.isEmpty()) {
            kept.blocks.or(blocks);
            kept.whole.or(blocks);
            return kept;
        }
        RowTest rest = open.size() == 1 ? open.get(0) : new RowTest.Junction(true, open);
        List<? extends Statistics> statistics = footer.blocks();
        for (int block = blocks.nextSetBit(0); block >= 0; block = blocks.nextSetBit(block + 1)) {
            Verdict verdict = rest.verdict(statistics.get(block)::bounds);
            if (verdict != Verdict.NONE) {
                kept.blocks.set(block);
                kept.whole.set(block, verdict == Verdict.ALL);
            }
        }
        return kept;
    }

    /** Those of the files' blocks in which some row may pass a further test. It has no say in which are whole. */
    public static List<KeptFile> narrow(List<KeptFile> files, RowTest test) {
        return files.stream()
                .map(kept -> kept.only(kept.judge(test).blocks))
                .filter(kept -> !kept.blocks.isEmpty())
                .toList();
    }

    public static long blockCount(List<KeptFile> files) {
        return files.stream().mapToLong(kept -> kept.blocks.cardinality()).sum();
    }

    public static long rowCount(List<KeptFile> files) {
        return files.stream()
                .flatMap(kept -> kept.runs().stream())
                .mapToLong(Statistics::rows)
                .sum();
    }

    /** Without the blocks that are not among these. */
    public KeptFile only(BitSet wanted) {
        return new KeptFile(file, footer, common(blocks, wanted), common(whole, wanted));
    }

    private static BitSet common(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.and(other);
        return both;
    }

    /** Whether every row of the file passes. */
    public boolean isWhole() {
        return whole.cardinality() == footer.blocks().size();
    }

    /** The kept blocks, or the file alone where they are all of it. */
    public List<? extends Statistics> runs() {
        List<? extends Statistics> all = footer.blocks();
        return blocks.cardinality() == all.size()
                ? List.of(footer)
                : blocks.stream().mapToObj(all::get).toList();
    }
}
