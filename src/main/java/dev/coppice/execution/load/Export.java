package dev.coppice.execution.load;

import dev.coppice.bucket.BucketPath;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.option.AvroTimes;
import dev.coppice.format.option.FormatOptions;
import dev.coppice.format.option.WriteOptions;
import java.util.Map;

/** Says where rows are exported to, and how. They make one file, so a wildcard in the path becomes the number 0. */
public record Export(BucketPath path, WriteOptions options, boolean overwrite) {
    private static final String FIRST_FILE = "000000000000";

    /** From the options of EXPORT DATA, by their names there. */
    public static Export parse(Map<String, String> given) {
        return parse(given, AvroTimes.TEXT);
    }

    /** @param textTimes what it means to do without Avro's logical types */
    public static Export parse(Map<String, String> given, AvroTimes textTimes) {
        FormatOptions options = new FormatOptions(given, "EXPORT DATA OPTIONS");
        String uri = options.text("uri")
                .filter(text -> !text.isEmpty())
                .orElseThrow(() -> CoppiceException.invalidQuery("Option 'uri' is missing or empty."));
        Export export = new Export(
                BucketPath.parse(uri),
                WriteOptions.take(options, textTimes),
                options.flag("overwrite").orElse(false));
        options.refuseOthers();
        if (export.path.isFolder()) {
            throw CoppiceException.invalid("Invalid file name: " + export.path);
        }
        return export;
    }

    public BucketPath file() {
        return new BucketPath(path.bucket(), path.object().replace("*", FIRST_FILE));
    }
}
