package dev.coppice.execution.load;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.coppice.bucket.ScratchFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Reason;
import dev.coppice.metadata.User;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps uploads on the disk until they are loaded, discarded or long forgotten. Only its owner can reach one. */
public final class Uploads {
    /** Longer than any job runs. */
    public static final Duration KEPT = Duration.ofHours(12);

    public static final int MAX_WAITING = 1000;

    private final DataDirectory directory;
    private final Cache<String, Upload> waiting = Caffeine.newBuilder()
            .maximumSize(MAX_WAITING)
            .expireAfterAccess(KEPT)
            .scheduler(Scheduler.systemScheduler())
            .evictionListener((@Nullable String id, @Nullable Upload upload, RemovalCause cause) -> {
                if (upload != null) {
                    upload.file().close();
                }
            })
            .build();
    private List<Upload> forgotten = List.of();

    public Uploads(DataDirectory directory) {
        this.directory = directory;
    }

    /** Streams the content to the disk. More may be appended to the upload's file afterwards. */
    public Upload receive(User user, String name, InputStream content) throws IOException {
        Upload upload = new Upload(UUID.randomUUID().toString(), user, name, new ScratchFile(directory));
        try {
            upload.file().append(content);
        } catch (IOException | RuntimeException e) {
            upload.file().close();
            throw e;
        }
        waiting.put(upload.id(), upload);
        return upload;
    }

    public Upload get(User user, String id) {
        Upload upload = waiting.getIfPresent(id);
        if (upload == null || !upload.owner().is(user)) {
            throw new CoppiceException(Reason.NOT_FOUND, "Not found: Upload " + id + ". Send the file again.");
        }
        return upload;
    }

    /** Nobody can reach them from now on. Their files stay until the next call, as a job may be about to read one. */
    public synchronized void forgetAll() {
        forgotten.forEach(this::discard);
        forgotten = List.copyOf(waiting.asMap().values());
        forgotten.forEach(upload -> waiting.invalidate(upload.id()));
    }

    public void discard(Upload upload) {
        waiting.invalidate(upload.id());
        upload.file().close();
    }
}
