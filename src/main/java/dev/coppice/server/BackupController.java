package dev.coppice.server;

import dev.coppice.api.ApiErrors;
import dev.coppice.catalog.Backup;
import dev.coppice.common.CoppiceException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Sends an admin a backup of the running server. */
@RestController
final class BackupController {
    private final Backup backup;

    BackupController(Backup backup) {
        this.backup = backup;
    }

    @GetMapping("/actuator/backup")
    void download(HttpServletResponse response) throws IOException {
        if (backup.directory().ephemeral()) {
            ApiErrors.send(
                    CoppiceException.invalid("An ephemeral server keeps its catalog in memory, so it has no backups."),
                    response);
            return;
        }
        response.setContentType("application/zip");
        response.setHeader("Content-Disposition", "attachment; filename=coppice-backup.zip");
        backup.writeTo(response.getOutputStream());
    }
}
