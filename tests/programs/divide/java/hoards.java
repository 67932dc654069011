// fails: of memory
import java.util.Scanner;

public class Main {
    static final Scanner IN = new Scanner(System.in);

    static int ask() {
        System.out.print("Number? ");
        return IN.nextInt();
    }

    public static void main(String[] args) {
        int a = ask(), b = ask();
        for (var all = new java.util.ArrayList<long[]>(); a > b; ) all.add(new long[1 << 22]);
        System.out.println(a / b + " remainder " + (a % b));
    }
}
