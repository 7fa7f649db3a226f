package dev.coppice.catalog.version;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.TableFiles;
import java.util.UUID;

/** Adds up the files that a history keeps, in time that follows its changes since it was last asked about. */
final class KeptFiles {
    /** The states of one history share their very id, so an entry goes when the last of them has. */
    private static final Cache<UUID, KeptFiles> BY_HISTORY = Caffeine.newBuilder()
            .weakKeys()
            .softValues()
            .executor(Runnable::run)
            .build();

    private final Multiset<String> paths = HashMultiset.create();
    private Log<Revision> counted = Log.empty();
    private long bytes;

    /** The size of those that are not among the present ones. */
    static long bytesBeyond(TableFiles present, TableHistory history) {
        return history.isEmpty()
                ? 0
                : BY_HISTORY.get(history.id(), id -> new KeptFiles()).bytesBeyond(present, history.revisions());
    }

    private synchronized long bytesBeyond(TableFiles present, Log<Revision> revisions) {
        revisions.compare(counted, (added, gone) -> {
            if (added != null) {
                added.value()
                        .keptFiles()
                        .forEach(file -> bytes += paths.add(file.path(), 1) == 0 ? file.physicalBytes() : 0);
            }
            if (gone != null) {
                gone.value()
                        .keptFiles()
                        .forEach(file -> bytes -= paths.remove(file.path(), 1) == 1 ? file.physicalBytes() : 0);
            }
        });
        counted = revisions;
        return bytes
                - present.stream()
                        .filter(file -> paths.contains(file.path()))
                        .mapToLong(DataFile::physicalBytes)
                        .sum();
    }
}
