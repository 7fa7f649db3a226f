package dev.coppice.catalog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.metadata.DataFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Counts the pins on each file, and remembers the files that would be deleted but for them. */
final class Pins {
    private final Multiset<String> counts = HashMultiset.create();
    private final Set<DataFile> heldBack = new HashSet<>();
    private final Set<String> lost = new HashSet<>();

    synchronized void add(List<DataFile> files) {
        files.forEach(file -> counts.add(file.path()));
    }

    /** Returns those that are no longer held back. */
    synchronized List<DataFile> remove(List<DataFile> files) {
        List<DataFile> freed = new ArrayList<>();
        for (DataFile file : files) {
            if (counts.remove(file.path(), 1) == 1) {
                lost.remove(file.path());
                if (heldBack.remove(file)) {
                    freed.add(file);
                }
            }
        }
        return freed;
    }

    /** Of files that are due to be deleted, those that may be. */
    synchronized List<DataFile> holdBackFrom(List<DataFile> due) {
        List<DataFile> free = new ArrayList<>();
        for (DataFile file : due) {
            (counts.contains(file.path()) && !lost.contains(file.path()) ? heldBack : free).add(file);
        }
        return free;
    }

    synchronized boolean holdsAnyBack() {
        return !heldBack.isEmpty();
    }

    /** Returns the files that were held back, whose pins are now broken. */
    synchronized List<DataFile> giveWay() {
        List<DataFile> freed = List.copyOf(heldBack);
        freed.forEach(file -> lost.add(file.path()));
        heldBack.clear();
        return freed;
    }

    /** Breaks the pins on all other files too, which are then not held back when they are due. */
    synchronized List<DataFile> giveWayUnless(Predicate<String> kept) {
        counts.elementSet().stream().filter(kept.negate()).forEach(lost::add);
        return giveWay();
    }

    synchronized boolean hasLostAny(List<DataFile> files) {
        return !lost.isEmpty() && files.stream().anyMatch(file -> lost.contains(file.path()));
    }
}
