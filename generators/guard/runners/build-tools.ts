// Maven, Gradle and dotnet, whose test filters depend on how the project is built.
import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../project.ts';
import { readConfigs } from './configs.ts';
import { findMatches } from './expand.ts';
import type { Runner } from './runner.ts';

const DOTNET_LOGGER = /^console(;verbosity=\w+)?$/;
const MAX_MODULES_READ = 50;

export const BUILD_TOOLS: Runner[] = [
  {
    start: /^mvnw?( |$)/,
    family: 'jvm',
    options: `-q -B -e -o -am -ntp -fae -pl= --quiet --batch-mode --errors --offline --also-make
      --fail-at-end --projects= --no-transfer-progress -Dtest? -Dit.test? -Dgroups?
      -DexcludedGroups? -DfailIfNoTests?false -Dsurefire.failIfNoSpecifiedTests?false
      -Dmaven.test.failure.ignore?true -DtrimStackTrace?false -Dsurefire.useFile?false
      -Dstyle.color?never`,
    noClusters: true,
    operands: 'none',
    example: mavenExample,
  },
  {
    start: /^gradlew?( |$)/,
    family: 'jvm',
    options: `-q -i --tests= --quiet --info --stacktrace --fail-fast --continue --offline --no-daemon
      --rerun --rerun-tasks --no-build-cache --console=plain --warning-mode=`,
    noClusters: true,
    // Android's `test` runs a task for each variant, such as `testDebugUnitTest`.
    taskPart: /^(:?[\w.-]+)?(:[\w.-]+)*:|(?<=^test|:test)[A-Z]\w*UnitTest$/g,
    operands: 'none',
    example: gradleExample,
  },
  {
    start: /^dotnet test( |$)/,
    options: `-v= -c= -f= -l= --filter= --verbosity= --configuration= --framework= --logger=
      --no-build --no-restore --nologo --list-tests --solution= --project= --no-progress --no-ansi
      --filter-class= --filter-method= --filter-namespace= --filter-trait= --filter-not-class=
      --filter-not-method= --filter-not-trait= --filter-query= --treenode-filter=`,
    words:
      /^(-[vcf]|--(verbosity|configuration|framework)):\w[\w.-]*$|^(-l|--logger):console(;verbosity=\w+)?$/,
    values: {
      '-l': DOTNET_LOGGER,
      '--logger': DOTNET_LOGGER,
      '-c': /^\w+$/,
      '--configuration': /^\w+$/,
      '-f': /^[\w.-]+$/,
      '--framework': /^[\w.-]+$/,
    },
    pathOptions: ['--solution', '--project'],
    optional: /^--solution\b|^[^-].*\.slnx?$/,
    noClusters: true,
    operands: 'paths',
    example: dotnetExample,
  },
];

/** Surefire fails in each module that has no test of that name. */
function mavenExample(command: string, folder: string): string {
  const hasModules = readConfigs(folder, ['pom.xml']).includes('<module>');
  const lenient = hasModules ? ' -Dsurefire.failIfNoSpecifiedTests=false' : '';
  return `${command} -Dtest=ClassName${lenient}`;
}

/** Only a task that itself runs tests takes `--tests`, and it fails if none of them match. */
function gradleExample(command: string, folder: string): string | undefined {
  const filter = "--tests 'ClassName'";
  if (!/ (\S*:)?test$/.test(command)) {
    return /[ :]\w*Test$/.test(command) && !/AndroidTest$/.test(command)
      ? `${command} ${filter}`
      : undefined;
  }
  const module = /(\S+):test$/.exec(command)?.[1] ?? firstModuleWithTests(folder);
  const build = readBuildFile(folder, module);
  const flavor = /productFlavors\s*\{\s*(?:(?:create|register)\(["'])?(\w+)/.exec(build)?.[1] ?? '';
  const variant = `${flavor.replace(/^./, (letter) => letter.toUpperCase())}Debug`;
  const isAndroid = /\bandroid\s*\{|\bandroid\.?(application|library)/i.test(build);
  const task = isAndroid ? `test${variant}UnitTest` : 'test';
  return `${command.replace(/\S+$/, module ? `${module}:${task}` : task)} ${filter}`;
}

/** Such as `:app`. Empty for a build without modules. */
function firstModuleWithTests(folder: string): string {
  const settings = readConfigs(folder, ['settings.gradle', 'settings.gradle.kts']);
  const lists = settings.match(/\binclude\b[\s(]*(["'][\w:.-]+["'][\s,]*)+/g) ?? [];
  const names = lists.join(' ').match(/(?<=["']:?)\w[\w:.-]*/g) ?? [];
  const hasTests = (name: string): boolean =>
    isFolder(path.join(folder, ...name.split(':'), 'src/test'));
  const name = names.slice(0, MAX_MODULES_READ).find(hasTests) ?? names[0];
  return name && !isFolder(path.join(folder, 'src/test')) ? `:${name}` : '';
}

function readBuildFile(folder: string, module: string): string {
  return readConfigs(path.join(folder, ...module.split(':')), ['build.gradle', 'build.gradle.kts']);
}

/** On Microsoft.Testing.Platform each test framework has filter options of its own. */
function dotnetExample(command: string, folder: string): string {
  const settings = readConfigs(folder, ['global.json']);
  if (!settings.includes('Microsoft.Testing.Platform')) return `${command} --filter 'Name'`;
  const projects = findMatches(folder, '{,*/,*/*/}*.{csproj,fsproj,props}').slice(
    0,
    MAX_MODULES_READ,
  );
  const text = projects.map((file) => fs.readFileSync(file, 'utf8')).join('');
  if (text.includes('"xunit.v3')) return `${command} --filter-class '*ClassName'`;
  if (text.includes('"TUnit')) return `${command} --treenode-filter '/*/*/ClassName/*'`;
  return `${command} --filter 'Name'`;
}
