package dev.coppice.session;

import com.google.common.collect.Sets;
import dev.coppice.access.Access;
import dev.coppice.access.Need;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Remembers the rights that a session has relied on so far. */
final class Needs {
    private final Set<Need> ofStatement = new LinkedHashSet<>();
    private final Set<Need> ofTransaction = new LinkedHashSet<>();
    /** What earlier statements read may live on in variables and temporary tables. */
    private final Set<Need> carried = new LinkedHashSet<>();

    void add(Need need) {
        if (!need.resource().isTemporary()) {
            ofStatement.add(need);
        }
    }

    void nextStatement(boolean inTransaction) {
        ofStatement.stream().filter(Need::isRead).forEach(carried::add);
        if (inTransaction) {
            ofTransaction.addAll(ofStatement);
        } else {
            ofTransaction.clear();
        }
        ofStatement.clear();
    }

    void carry(List<Need> reads) {
        carried.addAll(reads);
    }

    void dropCarried() {
        carried.clear();
    }

    List<Need> carried() {
        return List.copyOf(carried);
    }

    void checkCarried(Access access) {
        carried.forEach(need -> need.check(access));
    }

    void checkForCommit(Access access) {
        Sets.union(ofTransaction, ofStatement).forEach(need -> need.check(access));
    }

    /** What it takes to read the statement's result. Its own reads went into nothing else, so they are not carried on. */
    List<Need> takeForResult() {
        List<Need> reads =
                Sets.union(carried, ofStatement).stream().filter(Need::isRead).toList();
        ofStatement.clear();
        return reads;
    }
}
