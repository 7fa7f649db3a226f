package dev.coppice.format.option;

import dev.coppice.common.CoppiceException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Settles how to write a file so that it holds what its name says. */
public final class FileNames {
    private static final String GZIP = "GZIP";

    /** Extensions of formats that Coppice does not write. */
    private static final Set<String> FOREIGN =
            Set.of("xlsx", "xls", "ods", "orc", "xml", "zip", "tar", "tgz", "gzip", "bz2", "xz", "zst");

    private FileNames() {}

    /** With a header. A choice that is null follows the name, and one that contradicts the name is refused. */
    public static WriteOptions optionsFor(String name, @Nullable FileFormat chosenFormat, @Nullable String codec) {
        FileFormat format = formatFor(name, chosenFormat);
        boolean namedGzip = name.toLowerCase(Locale.ROOT).endsWith(".gz");
        if (!format.isText() && namedGzip) {
            throw CoppiceException.invalid(
                    "A ." + format.extension() + " file is compressed inside. Take .gz off the name.");
        }
        if (codec != null && !WriteOptions.codecs(format).contains(codec)) {
            throw CoppiceException.invalid("The compression of a ." + format.extension() + " file is one of "
                    + String.join(", ", WriteOptions.codecs(format)) + ".");
        }
        if (format.isText() && codec != null && codec.equals(GZIP) != namedGzip) {
            throw CoppiceException.invalid(
                    !namedGzip
                            ? "The compression is GZIP, but the name does not end in .gz. Change one of them."
                            : "The name ends in .gz, but the compression is None. Change one of them.");
        }
        String compression = namedGzip ? GZIP : WriteOptions.of(format).compression();

        return new WriteOptions(
                format,
                true,
                FileFormat.extensionOf(name).equals("tsv") ? "\t" : ",",
                codec == null ? compression : codec,
                false);
    }

    private static FileFormat formatFor(String name, @Nullable FileFormat chosen) {
        String extension = FileFormat.extensionOf(name);
        if (FOREIGN.contains(extension)) {
            throw CoppiceException.invalid(
                    "Coppice does not write ." + extension
                            + " files. End the name in .csv, .jsonl, .parquet or .avro, or in .csv.gz or .jsonl.gz to compress it.");
        }
        Optional<FileFormat> named = FileFormat.ofExtension(extension);
        if (chosen == null) {
            return named.orElseThrow(
                    () -> CoppiceException.invalid(
                            "The name does not tell the format. End it in .csv, .jsonl, .parquet or .avro, or choose a format."));
        }
        if (named.isPresent() && named.get() != chosen) {
            throw CoppiceException.invalid("The name ends in ." + extension + ", but the format is that of a ."
                    + chosen.extension() + " file. Change one of them.");
        }
        return chosen;
    }
}
