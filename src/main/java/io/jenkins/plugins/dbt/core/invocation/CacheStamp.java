package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Notes, once dbt has ended, what its parse cache was made from. The note holds for that very file, and so not after
 * any other dbt in the workspace has written it.
 *
 * @param origin a digest
 */
record CacheStamp(String file, String cache, String origin) implements HostTask<Boolean> {
    @Override
    public Boolean run() {
        try {
            Files.writeString(Path.of(file), note());
            return true;
        } catch (IOException fullDisk) {
            // That costs the next run a full parse, and must not cost this one its result.
            return false;
        }
    }

    boolean holds() throws IOException {
        return note().equals(Folders.text(Path.of(file)));
    }

    private String note() {
        File written = new File(cache);
        return origin + " " + written.length() + " " + written.lastModified();
    }
}
