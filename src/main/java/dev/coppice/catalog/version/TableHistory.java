package dev.coppice.catalog.version;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Lists the revisions that lead up to a table's present, as far back as they are kept. It follows the table through
 * renames, replacements and its deletion. The oldest revision is never a re-clustering, which no version would need undone.
 */
public record TableHistory(UUID id, Log<Revision> revisions) {

    public static TableHistory empty() {
        return new TableHistory(UUID.randomUUID(), Log.empty());
    }

    public boolean isEmpty() {
        return revisions.isEmpty();
    }

    public TableHistory appending(Revision revision) {
        return new TableHistory(id, revisions.appending(revision));
    }

    public Optional<Revision> oldest() {
        return revisions.oldest().map(Log.Entry::value);
    }

    public TableHistory withoutOldest() {
        Log<Revision> rest = revisions;
        do {
            rest = rest.without(rest.oldest().orElseThrow().number());
        } while (rest.oldest()
                .filter(entry -> entry.value().kind() == Revision.Kind.RECLUSTER)
                .isPresent());
        return new TableHistory(id, rest);
    }

    public Stream<Revision> newestFirst() {
        return revisions.newestFirst().map(Log.Entry::value);
    }

    /** One may come several times. */
    public Stream<DataFile> keptFiles() {
        return newestFirst().flatMap(Revision::keptFiles);
    }
}
