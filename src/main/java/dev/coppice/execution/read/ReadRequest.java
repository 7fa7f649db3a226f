package dev.coppice.execution.read;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says what a read session is to hold.
 *
 * @param project the one that owns the session, which need not be the table's
 * @param moment null for now
 * @param fields dotted names, or none for every column
 * @param restriction a condition, or empty
 * @param percent of the blocks
 */
public record ReadRequest(
        ProjectId project,
        TableId table,
        @Nullable Instant moment,
        List<String> fields,
        String restriction,
        double percent) {
    private static final int MAX_RESTRICTION_BYTES = 1 << 20;

    public ReadRequest {
        if (restriction.getBytes(StandardCharsets.UTF_8).length > MAX_RESTRICTION_BYTES) {
            throw CoppiceException.invalid("A row restriction can have at most 1 MB");
        }
        if (!(percent >= 0 && percent <= 100)) {
            throw CoppiceException.invalid("sample_percentage must be in the range [0, 100]");
        }
    }
}
