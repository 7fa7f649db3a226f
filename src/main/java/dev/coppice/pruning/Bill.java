package dev.coppice.pruning;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Adds up logical bytes. A column's block counts once, however many scans of its table keep it. */
final class Bill {

    private Bill() {}

    static long bytes(Collection<ScanPruning> scans, Function<ScanPruning, List<KeptFile>> kept) {
        record Charge(UUID table, Leaf leaf) {}
        Map<Charge, List<ScanPruning>> readers = new HashMap<>();
        for (ScanPruning scan : scans) {
            for (Leaf leaf : scan.leaves()) {
                readers.computeIfAbsent(new Charge(scan.scan().table().key(), leaf), key -> new ArrayList<>())
                        .add(scan);
            }
        }
        Map<List<ScanPruning>, List<Leaf>> shared = new HashMap<>();
        readers.forEach((charge, same) ->
                shared.computeIfAbsent(same, key -> new ArrayList<>()).add(charge.leaf()));
        Map<ScanPruning, List<KeptFile>> selected = new HashMap<>();
        long bytes = 0;
        for (Map.Entry<List<ScanPruning>, List<Leaf>> entry : shared.entrySet()) {
            List<List<KeptFile>> selections = entry.getKey().stream()
                    .map(scan -> selected.computeIfAbsent(scan, kept))
                    .toList();
            for (KeptFile file : union(selections)) {
                bytes += Leaf.bytes(entry.getValue(), file.runs());
            }
        }
        return bytes;
    }

    private static Collection<KeptFile> union(List<List<KeptFile>> selections) {
        if (selections.size() == 1) {
            return selections.get(0);
        }
        Map<String, KeptFile> byPath = new HashMap<>();
        selections.forEach(
                files -> files.forEach(file -> byPath.merge(file.file().path(), file, Bill::union)));
        return byPath.values();
    }

    private static KeptFile union(KeptFile one, KeptFile other) {
        BitSet blocks = (BitSet) one.blocks().clone();
        blocks.or(other.blocks());
        return new KeptFile(one.file(), one.footer(), blocks, new BitSet());
    }
}
