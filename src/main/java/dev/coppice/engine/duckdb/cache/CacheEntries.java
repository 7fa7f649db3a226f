package dev.coppice.engine.duckdb.cache;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.TableFiles;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps account of the scan cache's files: who is reading each, and which are to go. It does no I/O. */
final class CacheEntries {
    /** A file that was read this lately is not evicted, or tables that do not all fit would be written in turn for ever. */
    private static final Duration IN_USE = Duration.ofMinutes(10);

    /** Rows that have left a table stay in the cache no longer than this. */
    private static final Duration STALE = Duration.ofMinutes(10);

    private static final int MOST_FILES = 100;

    private final long capacity;
    private final Clock clock;
    private final List<Entry> entries = new ArrayList<>();

    private static final class Entry {
        final CacheFile file;
        Instant used;
        int readers;
        boolean retired;

        @Nullable
        TableFiles compared;

        @Nullable
        Instant staleSince;

        Entry(CacheFile file, Instant used) {
            this.file = file;
            this.used = used;
        }
    }

    CacheEntries(long capacity, Clock clock) {
        this.capacity = capacity;
        this.clock = clock;
    }

    /** One from before a restart gives way to any new one, until it is read. */
    synchronized void restore(CacheFile file) {
        entries.add(new Entry(file, Instant.EPOCH));
    }

    /** It takes the place of the table's others that hold any of its sources. */
    synchronized void add(CacheFile file, List<DataFile> sources) {
        for (Entry entry : entries) {
            entry.retired |= serves(entry, file.manifest().table(), sources);
        }
        entries.add(new Entry(file, clock.instant()));
    }

    /** The table's file that holds any of these. It may be read only once it is {@linkplain #acquire acquired}. */
    synchronized Optional<CacheFile> find(String table, List<DataFile> sources) {
        for (Entry entry : entries) {
            if (serves(entry, table, sources)) {
                return Optional.of(entry.file);
            }
        }
        return Optional.empty();
    }

    private static boolean serves(Entry entry, String table, List<DataFile> sources) {
        return !entry.retired
                && entry.file.manifest().table().equals(table)
                && sources.stream().anyMatch(entry.file::holds);
    }

    /** False if it has been retired meanwhile. */
    synchronized boolean acquire(CacheFile file) {
        Entry entry = entryOf(file);
        if (entry == null || entry.retired) {
            return false;
        }
        entry.readers++;
        entry.used = clock.instant();
        return true;
    }

    synchronized void release(CacheFile file, boolean damaged) {
        Entry entry = entryOf(file);
        if (entry != null) {
            entry.readers--;
            entry.retired |= damaged;
        }
    }

    private @Nullable Entry entryOf(CacheFile file) {
        for (Entry entry : entries) {
            if (entry.file == file) {
                return entry;
            }
        }
        return null;
    }

    /** Retires the least recently read until a new file fits, or none if that would not be enough. */
    synchronized boolean makeRoom(long bytes, @Nullable CacheFile replaced) {
        List<Entry> kept = new ArrayList<>(entries);
        kept.removeIf(entry -> entry.retired || entry.file == replaced);
        kept.sort(Comparator.comparing(entry -> entry.used));
        long total =
                bytes + kept.stream().mapToLong(entry -> entry.file.bytes()).sum();
        int evicted = 0;
        for (; total > capacity || kept.size() - evicted >= MOST_FILES; evicted++) {
            if (evicted == kept.size() || kept.get(evicted).used.plus(IN_USE).isAfter(clock.instant())) {
                return false;
            }
            total -= kept.get(evicted).file.bytes();
        }
        kept.subList(0, evicted).forEach(entry -> entry.retired = true);
        return true;
    }

    synchronized boolean isEmpty() {
        return entries.isEmpty();
    }

    synchronized void retireAll() {
        entries.forEach(entry -> entry.retired = true);
    }

    /** Retires a file once most of its sources have left its table, and a while after the first has. */
    synchronized void retireStale(Map<String, TableFiles> tables) {
        Instant now = clock.instant();
        for (Entry entry : entries) {
            Manifest manifest = entry.file.manifest();
            TableFiles files = tables.getOrDefault(manifest.table(), TableFiles.EMPTY);
            if (files != entry.compared) {
                entry.compared = files;
                long live = files.stream().filter(entry.file::holds).count();
                entry.retired |= 2 * live < manifest.sources().size();
                if (entry.staleSince == null && live < manifest.sources().size()) {
                    entry.staleSince = now;
                }
            }
            entry.retired |=
                    entry.staleSince != null && entry.staleSince.plus(STALE).isBefore(now);
        }
    }

    /** Gives up the retired files that nobody is reading, for the caller to delete. */
    synchronized List<CacheFile> removeRetired() {
        List<Entry> gone = entries.stream()
                .filter(entry -> entry.retired && entry.readers == 0)
                .toList();
        entries.removeAll(gone);
        return gone.stream().map(entry -> entry.file).toList();
    }
}
