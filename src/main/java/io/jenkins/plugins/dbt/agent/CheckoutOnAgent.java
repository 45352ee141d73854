package io.jenkins.plugins.dbt.agent;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.Util;
import hudson.plugins.git.GitException;
import hudson.remoting.VirtualChannel;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.List;
import jenkins.agents.ControllerToAgentFileCallable;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.api.errors.JGitInternalException;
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
        @CheckForNull String commit) implements ControllerToAgentFileCallable<CheckoutOnAgent.Result> {
    private static final String FETCHED = "refs/dbt/fetched";
    private static final int MAX_BRANCHES_NAMED = 20;

    /** @param submodules are yet to be checked out */
    record Result(String commit, List<Submodule> submodules, List<String> lfsPointers) implements Serializable {}

    @Override
    public Result invoke(File workspace, VirtualChannel channel) throws IOException, InterruptedException {
        try {
            if (!remote.git().hasGitRepo()) {
                remote.git().init();
            }
            // The build has the workspace to itself, so a lock can only be left from one that was killed.
            for (String locked : List.of("index", Constants.HEAD, Constants.FETCH_HEAD, FETCHED)) {
                Files.deleteIfExists(workspace.toPath().resolve(".git/" + locked + ".lock"));
            }
            try (Git local = Git.open(workspace)) {
                Repository repository = local.getRepository();
                ObjectId id = commit == null ? fetchBranch(repository) : fetchCommit(repository, commit);
                ObjectId head = repository.resolve(Constants.HEAD);
                List<Submodule> submodules = Submodule.of(repository, id);
                if (!id.equals(head) || local.status().call().hasUncommittedChanges()) {
                    // Git leaves the files of a submodule that is gone, and dbt would go on building them.
                    for (Submodule old : formerSubmodules(repository, head)) {
                        if (submodules.stream().map(Submodule::path).noneMatch(old.path()::equals)) {
                            Util.deleteRecursive(
                                    old.unlinkedFolder(workspace.toPath()).toFile());
                        }
                    }
                    remote.git().checkout().ref(id.name()).execute();
                }
                for (Submodule submodule : submodules) {
                    Files.createDirectories(submodule.unlinkedFolder(workspace.toPath()));
                }
                return new Result(id.name(), submodules, LfsPointers.in(repository));
            }
        } catch (GitException | GitAPIException | JGitInternalException e) {
            throw new IOException(Messages.CheckoutOnAgent_Damaged(workspace, e.getMessage()), e);
        }
    }

    /** A commit whose {@code .gitmodules} cannot be read has had none checked out, and must not block its fix. */
    private static List<Submodule> formerSubmodules(Repository repository, @CheckForNull ObjectId head)
            throws IOException {
        try {
            return Submodule.of(repository, head);
        } catch (AbortException unreadable) {
            return List.of();
        }
    }

    private ObjectId fetchBranch(Repository repository) throws IOException, InterruptedException {
        for (String ref : refsToTry()) {
            if (remote.fetch(repository, "+" + ref + ":" + FETCHED)) {
                return repository.resolve(FETCHED + "^{commit}");
            }
        }
        List<String> branches = remote.branches(repository);
        if (branches.isEmpty()) {
            throw new AbortException(Messages.CheckoutOnAgent_Empty(remote.url()));
        }
        String some =
                String.join(", ", branches.stream().limit(MAX_BRANCHES_NAMED).toList());
        int more = branches.size() - MAX_BRANCHES_NAMED;
        String choice = more > 0 ? Messages.CheckoutOnAgent_AndMore(some, more) : some;
        throw new AbortException(
                branch == null
                        ? Messages.CheckoutOnAgent_NoDefaultBranch(remote.url(), choice)
                        : Messages.CheckoutOnAgent_NoBranch(remote.url(), branch, choice));
    }

    private List<String> refsToTry() {
        if (branch == null) {
            return List.of(Constants.HEAD);
        }
        return branch.startsWith(Constants.R_REFS)
                ? List.of(branch)
                : List.of(Constants.R_HEADS + branch, Constants.R_TAGS + branch);
    }

    private ObjectId fetchCommit(Repository repository, String id) throws IOException, InterruptedException {
        ObjectId found = findCommit(repository, id);
        if (found == null) {
            remote.fetch(repository, "+refs/heads/*:refs/dbt/heads/*", "+refs/tags/*:refs/dbt/tags/*");
            found = findCommit(repository, id);
        }
        if (found == null) {
            throw new AbortException(Messages.CheckoutOnAgent_NoCommit(id, remote.url()));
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
