package dev.coppice.storage;

import dev.coppice.model.Column;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.DataFile;
import dev.coppice.model.FileBlocks;
import dev.coppice.model.FileStatistics;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Tables' Parquet files: writes them, reads their footers, and hands their blocks to an engine. */
public final class Storage {
    public Storage(DataDirectory directory, Clock clock) {}

    public Storage scratch() {
        return this;
    }

    public Write begin() {
        throw new UnsupportedOperationException();
    }

    public FileStatistics statistics(DataFile file) {
        throw new UnsupportedOperationException();
    }

    public static FileStatistics foreignStatistics(Path file) {
        throw new UnsupportedOperationException();
    }

    public Handoff open(List<FileBlocks> blocks, List<Column> needed) {
        throw new UnsupportedOperationException();
    }

    public Handoff openExactly(List<FileBlocks> blocks, List<Column> needed) {
        throw new UnsupportedOperationException();
    }

    public Handoff openWhole(List<DataFile> files, List<Column> needed) {
        throw new UnsupportedOperationException();
    }

    public void delete(Collection<DataFile> files) {}

    public void recover(Set<String> referencedPaths) {}
}
