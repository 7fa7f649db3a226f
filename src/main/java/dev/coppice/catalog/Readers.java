package dev.coppice.catalog;

import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;

/** Counts the leases on each commit. A caller may hold its monitor, so that a commit is not passed before it is added. */
final class Readers {
    private final SortedMultiset<Long> all = TreeMultiset.create();
    private final SortedMultiset<Long> ofPast = TreeMultiset.create();

    synchronized void add(long commit, boolean withPast) {
        all.add(commit);
        ofPast.add(commit, withPast ? 1 : 0);
    }

    synchronized void remove(long commit, boolean withPast) {
        all.remove(commit);
        ofPast.remove(commit, withPast ? 1 : 0);
    }

    /** @param latest the commit that a new reader would get, which must be read before this call */
    synchronized Horizon oldest(long latest) {
        return new Horizon(first(all, latest), first(ofPast, latest));
    }

    private static long first(SortedMultiset<Long> commits, long otherwise) {
        return commits.isEmpty() ? otherwise : commits.elementSet().first();
    }
}
