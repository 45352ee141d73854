package io.jenkins.plugins.dbt.agent;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.remoting.VirtualChannel;
import io.jenkins.plugins.dbt.core.run.Change;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import jenkins.agents.ControllerToAgentFileCallable;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** The agent's side of {@link GitCheckout#commits}. */
record ChangesOnAgent(String fromCommit, String toCommit) implements ControllerToAgentFileCallable<List<GitCommit>> {
    private static final int MAX_CHANGES = 50;
    private static final int MAX_PATHS = 100;
    private static final int MAX_CODE_POINTS = 300;

    @CheckForNull
    @Override
    public List<GitCommit> invoke(File workspace, VirtualChannel channel) throws IOException {
        try (Git git = Git.open(workspace)) {
            ObjectId from = CheckoutOnAgent.findCommit(git.getRepository(), fromCommit);
            ObjectId to = CheckoutOnAgent.findCommit(git.getRepository(), toCommit);
            if (from == null || to == null) {
                return null;
            }
            List<GitCommit> commits = new ArrayList<>();
            for (RevCommit commit :
                    git.log().addRange(from, to).setMaxCount(MAX_CHANGES).call()) {
                Change change = new Change(
                        commit.name(),
                        cut(commit.getAuthorIdent().getName()),
                        cut(commit.getShortMessage()),
                        Instant.ofEpochSecond(commit.getCommitTime()));
                commits.add(new GitCommit(change, paths(git.getRepository(), commit)));
            }
            return commits;
        } catch (GitAPIException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static List<String> paths(Repository repository, RevCommit commit) throws IOException {
        List<String> paths = new ArrayList<>();
        if (commit.getParentCount() == 1) {
            try (TreeWalk walk = new TreeWalk(repository)) {
                walk.reset(repository.parseCommit(commit.getParent(0).copy()).getTree(), commit.getTree());
                walk.setRecursive(true);
                walk.setFilter(TreeFilter.ANY_DIFF);
                while (paths.size() < MAX_PATHS && walk.next()) {
                    paths.add(walk.getPathString());
                }
            }
        }
        return paths;
    }

    private static String cut(String text) {
        return text.codePointCount(0, text.length()) <= MAX_CODE_POINTS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_CODE_POINTS)) + "…";
    }
}
