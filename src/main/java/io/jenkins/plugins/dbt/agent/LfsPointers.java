package io.jenkins.plugins.dbt.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import hudson.AbortException;
import hudson.FilePath;
import hudson.model.TaskListener;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.FilenameUtils;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.lib.Repository;

/**
 * CSV files that are stored in Git LFS, of which a checkout has only the pointers. A pointer is itself valid CSV, so dbt
 * would load it as two rows, whereas it is an error in any other format.
 */
final class LfsPointers {
    private static final String FIRST_LINE = "version https://git-lfs.github.com/spec/";

    /** By the specification of Git LFS. */
    private static final int MAX_BYTES = 1024;

    private LfsPointers() {}

    /** Their paths in the repository. Call it on the agent. */
    static List<String> in(Repository repository) throws IOException {
        List<String> pointers = new ArrayList<>();
        DirCache index = repository.readDirCache();
        for (int i = 0; i < index.getEntryCount(); i++) {
            String path = index.getEntry(i).getPathString();
            if (path.toLowerCase(Locale.ROOT).endsWith(".csv") && isPointer(new File(repository.getWorkTree(), path))) {
                pointers.add(path);
            }
        }
        return pointers;
    }

    private static boolean isPointer(File file) throws IOException {
        return file.isFile()
                && file.length() < MAX_BYTES
                && Files.readString(file.toPath(), StandardCharsets.ISO_8859_1).startsWith(FIRST_LINE);
    }

    /** Of the others there is only a warning, as a repository may hold much that dbt never reads. */
    static void refuseSeeds(FilePath workspace, List<String> pointers, TaskListener listener)
            throws IOException, InterruptedException {
        for (String pointer : pointers) {
            if (isSeed(workspace, pointer)) {
                throw new AbortException(Messages.LfsPointers_Seed(pointer));
            }
        }
        if (!pointers.isEmpty()) {
            listener.getLogger().println(Messages.LfsPointers_Others(pointers.get(0)));
        }
    }

    /** Whether it is a seed of any project above it, which may be a local package. */
    private static boolean isSeed(FilePath folder, String path) throws IOException, InterruptedException {
        FilePath settings = folder.child("dbt_project.yml");
        if (settings.exists() && isInSeedPaths(settings, path)) {
            return true;
        }
        String[] firstAndRest = path.split("/", 2);
        return firstAndRest.length == 2 && isSeed(folder.child(firstAndRest[0]), firstAndRest[1]);
    }

    /** Yes, where only dbt could tell. */
    private static boolean isInSeedPaths(FilePath settings, String path) throws IOException, InterruptedException {
        try {
            JsonNode folders =
                    new YAMLMapper().readTree(settings.readToString()).path("seed-paths");
            if (folders.isMissingNode() || folders.isNull()) {
                return path.startsWith("seeds/");
            }
            return !folders.isArray()
                    || folders.valueStream()
                            .map(folder -> FilenameUtils.normalize(folder.asText() + "/", true))
                            .anyMatch(folder -> folder == null || folder.contains("{") || path.startsWith(folder));
        } catch (JsonProcessingException e) {
            return true;
        }
    }
}
