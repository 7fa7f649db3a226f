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
    private final Set<Pin> open = new HashSet<>();
    private final Multiset<String> counts = HashMultiset.create();
    private final Set<DataFile> heldBack = new HashSet<>();

    synchronized void add(Pin pin) {
        open.add(pin);
        pin.files().forEach(file -> counts.add(file.path()));
    }

    /** Returns the files that are no longer held back. */
    synchronized List<DataFile> remove(Pin pin) {
        List<DataFile> freed = new ArrayList<>();
        if (open.remove(pin)) {
            for (DataFile file : pin.files()) {
                if (counts.remove(file.path(), 1) == 1 && heldBack.remove(file)) {
                    freed.add(file);
                }
            }
        }
        return freed;
    }

    synchronized boolean has(Pin pin) {
        return open.contains(pin);
    }

    /** Of files that are due to be deleted, those that may be. */
    synchronized List<DataFile> holdBackFrom(List<DataFile> due) {
        List<DataFile> free = new ArrayList<>();
        for (DataFile file : due) {
            (counts.contains(file.path()) ? heldBack : free).add(file);
        }
        return free;
    }

    synchronized boolean holdsAnyBack() {
        return !heldBack.isEmpty();
    }

    /** Removes the pins that hold a file back, and returns those files. */
    synchronized List<DataFile> giveWay() {
        return removeFrom(heldBack::contains);
    }

    /** The same for the pins on any such file. */
    synchronized List<DataFile> removeFrom(Predicate<DataFile> which) {
        List<DataFile> freed = new ArrayList<>();
        open.stream()
                .filter(pin -> pin.files().stream().anyMatch(which))
                .toList()
                .forEach(pin -> freed.addAll(remove(pin)));
        return freed;
    }
}
