package io.jenkins.plugins.dbt.agent;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.model.TaskListener;
import hudson.plugins.git.GitException;
import hudson.remoting.VirtualChannel;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import jenkins.agents.ControllerToAgentFileCallable;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/**
 * The agent's side of {@link GitCheckout}, in one call. The workspace remembers no remote and no branch, so nothing in it
 * goes stale when either changes.
 */
record CheckoutOnAgent(
        GitRemote remote,
        @CheckForNull String branch,
        @CheckForNull String commit,
        TaskListener listener) implements ControllerToAgentFileCallable<String> {
    private static final String FETCHED = "refs/dbt/fetched";
    private static final int MAX_BRANCHES_NAMED = 20;

    @Override
    public String invoke(File workspace, VirtualChannel channel) throws IOException, InterruptedException {
        try {
            if (!remote.git().hasGitRepo()) {
                remote.git().init();
            }
            // The build has the workspace to itself, so a lock can only be left from one that was killed.
            for (String locked : List.of("index", Constants.HEAD, Constants.FETCH_HEAD, FETCHED)) {
                Files.deleteIfExists(workspace.toPath().resolve(".git/" + locked + ".lock"));
            }
            try (Git local = Git.open(workspace)) {
                ObjectId id = commit == null
                        ? fetchBranch(local.getRepository())
                        : fetchCommit(local.getRepository(), commit);
                if (!id.equals(local.getRepository().resolve(Constants.HEAD))
                        || local.status().call().hasUncommittedChanges()) {
                    remote.git().checkout().ref(id.name()).execute();
                }
                listener.getLogger().println("Checked out " + id.name() + " from " + remote.url());
                if (new File(workspace, Constants.DOT_GIT_MODULES).exists()) {
                    listener.getLogger()
                            .println("Git submodules are not checked out. List them in packages.yml instead.");
                }
                return id.name();
            }
        } catch (GitException | GitAPIException e) {
            throw new IOException(
                    "Git cannot update the workspace " + workspace + ". Wipe it out and run again. (" + e.getMessage()
                            + ")",
                    e);
        }
    }

    private ObjectId fetchBranch(Repository repository) throws IOException, InterruptedException {
        for (String ref : refsToTry()) {
            if (remote.fetch("+" + ref + ":" + FETCHED)) {
                return repository.resolve(FETCHED + "^{commit}");
            }
        }
        List<String> branches = remote.branches();
        String missing = "The Git repository " + remote.url() + " has no "
                + (branch == null ? "default branch" : "branch or tag \"" + branch + "\"");
        if (branches.isEmpty()) {
            throw new AbortException(missing + ": it is empty.");
        }
        int more = branches.size() - MAX_BRANCHES_NAMED;
        throw new AbortException(missing + ". Choose one of its branches: "
                + String.join(", ", branches.stream().limit(MAX_BRANCHES_NAMED).toList())
                + (more > 0 ? " and " + more + " more." : "."));
    }

    private List<String> refsToTry() {
        if (branch == null) {
            return List.of(Constants.HEAD);
        }
        if (!Repository.isValidRefName(Constants.R_HEADS + branch)) {
            return List.of();
        }
        return branch.startsWith(Constants.R_REFS)
                ? List.of(branch)
                : List.of(Constants.R_HEADS + branch, Constants.R_TAGS + branch);
    }

    private ObjectId fetchCommit(Repository repository, String id) throws IOException, InterruptedException {
        if (!id.matches("\\p{XDigit}{7,40}")) {
            throw new AbortException(
                    "\"" + id + "\" is not the id of a commit. Give 7 to 40 of its hexadecimal digits.");
        }
        ObjectId found = findCommit(repository, id);
        if (found == null) {
            remote.fetch("+refs/heads/*:refs/dbt/heads/*", "+refs/tags/*:refs/dbt/tags/*");
            found = findCommit(repository, id);
        }
        if (found == null) {
            throw new AbortException("The commit " + id + " is on no branch or tag of " + remote.url()
                    + ". A force-push may have removed it. Push it again, or run another commit.");
        }
        return found;
    }

    @CheckForNull
    static ObjectId findCommit(Repository repository, String id) throws IOException {
        try {
            return repository.resolve(id + "^{commit}");
        } catch (MissingObjectException e) {
            return null;
        }
    }
}
