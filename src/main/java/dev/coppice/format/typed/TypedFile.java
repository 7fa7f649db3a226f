package dev.coppice.format.typed;

import dev.coppice.vector.RowStream;
import java.util.List;

/** A file that declares its own fields, and that is decoded in Java. */
public interface TypedFile {
    List<FileField> fields();

    /**
     * Some of its fields, each as the type that {@link FileType#held()} gives.
     *
     * @param wanted distinct places in {@link #fields()}
     */
    RowStream rows(List<Integer> wanted);
}
