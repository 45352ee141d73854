package io.jenkins.plugins.dbt.agent;

import hudson.FilePath;
import hudson.remoting.VirtualChannel;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import jenkins.agents.ControllerToAgentFileCallable;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;

/**
 * The commit that something else has checked out.
 *
 * @param checkout the top folder of the checkout
 */
public record GitHead(String checkout, String commit) implements Serializable {
    /** Looks in the folder and above it, but not above the workspace, which may itself lie in some repository. */
    public static Optional<GitHead> of(FilePath folder, FilePath workspace) throws IOException, InterruptedException {
        return Optional.ofNullable(folder.act(new Find(workspace.getRemote())));
    }

    private record Find(String workspace) implements ControllerToAgentFileCallable<GitHead> {
        @Override
        public GitHead invoke(File start, VirtualChannel channel) throws IOException {
            for (File folder = start;
                    folder != null && folder.toPath().startsWith(workspace);
                    folder = folder.getParentFile()) {
                if (new File(folder, ".git").exists()) {
                    return Git.read(folder);
                }
            }
            return null;
        }
    }

    /** A class of its own, so that an agent fetches JGit only for a workspace that has a checkout. */
    private static final class Git {
        static GitHead read(File checkout) throws IOException {
            try (Repository repository =
                    new FileRepositoryBuilder().setWorkTree(checkout).build()) {
                ObjectId head = repository.resolve(Constants.HEAD);
                return head == null ? null : new GitHead(checkout.getPath(), head.name());
            }
        }
    }
}
