import { posix } from 'node:path';
import type { Folder } from '../../../repo/folder.ts';
import { pathIn } from '../../../repo/repo.ts';
import { shellLine } from '../../../shared/terminal/command-line.ts';

// Which simulators are installed differs by machine, so one that the repo's own files name comes
// first.
const USUAL_SIMULATOR = 'platform=iOS Simulator,name=iPhone 17';
const NAMED_SIMULATOR = /(?<=["'])platform=iOS Simulator,[\w ,.=()-]*name=[\w ,.=()-]+(?=["'])/;

export function swiftTests(folder: Folder): string | undefined {
  const manifest = folder.text('Package.swift');
  const hasTests = manifest.includes('.testTarget') || folder.has('Tests');
  if (!folder.has('Package.swift') || !hasTests) return xcodeTests(folder);
  const name = /\bname: *"([^"]+)"/.exec(manifest)?.[1];
  // `swift test` builds for this machine, which a package for phones alone does not support.
  if (!name || !/\.iOS\(/.test(manifest) || /\.macOS\(/.test(manifest)) return 'swift test';
  const hasSeveralProducts = (manifest.match(/\.(library|executable)\(/g) ?? []).length > 1;
  const scheme = hasSeveralProducts ? `${name}-Package` : name;
  return shellLine([
    'xcodebuild',
    'test',
    '-scheme',
    scheme,
    '-destination',
    findSimulator(folder),
  ]);
}

function xcodeTests(folder: Folder): string | undefined {
  const [project] = folder.find(/\.xcodeproj$/);
  if (!project) return undefined;
  const name = posix.basename(project, '.xcodeproj');
  const settings = folder.text(`${project}/project.pbxproj`);
  const schemes = folder
    .files(/\.xcscheme$/)
    .filter(
      (file) => file.startsWith(pathIn(folder.path, project)) && file.includes('/xcshareddata/'),
    )
    .filter((file) => /<Test(able|Plan)Reference/.test(folder.repo.text(file)))
    .map((file) => posix.basename(file, '.xcscheme'));
  const hasTests =
    schemes.length > 0 || /-test(ing)?\b/.test(settings) || folder.find(/Tests$/).length > 0;
  if (!hasTests) return undefined;

  const scheme = schemes.includes(name) ? name : (schemes[0] ?? name);
  const workspace = `${name}.xcworkspace`;
  const container = folder.has(workspace) ? ['-workspace', workspace] : ['-project', project];
  const isForPhones =
    /\biOS\b/.test(scheme) || (/SDKROOT = iphoneos/.test(settings) && !/mac/i.test(scheme));
  const destination = isForPhones ? findSimulator(folder) : 'platform=macOS';
  return shellLine([
    'xcodebuild',
    'test',
    ...container,
    '-scheme',
    scheme,
    '-destination',
    destination,
  ]);
}

function findSimulator({ repo }: Folder): string {
  const workflows = repo.names('.github/workflows').map((name) => `.github/workflows/${name}`);
  const texts = [...workflows, 'Makefile', 'README.md', 'CONTRIBUTING.md'].map((file) =>
    repo.text(file),
  );
  return NAMED_SIMULATOR.exec(texts.join('\n'))?.[0] ?? USUAL_SIMULATOR;
}
